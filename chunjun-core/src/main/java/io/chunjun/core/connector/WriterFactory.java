package io.chunjun.core.connector;

import java.io.Serializable;

/** Travels with the job and opens a connector's writers where they run. */
public interface WriterFactory extends Serializable {
  /** Opens one subtask's writer. It should connect at its first batch, as it may get none. */
  BatchWriter openWriter();
}
