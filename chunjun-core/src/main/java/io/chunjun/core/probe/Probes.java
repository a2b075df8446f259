package io.chunjun.core.probe;

import java.io.Serializable;

/** Travels with a job and opens a source's {@link Probe} where it runs. */
public interface Probes extends Serializable {
  /** It should connect at its first question. */
  Probe open();
}
