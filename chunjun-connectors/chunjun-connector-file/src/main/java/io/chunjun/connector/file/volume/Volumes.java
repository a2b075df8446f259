package io.chunjun.connector.file.volume;

import java.io.IOException;
import java.io.Serializable;

/** How a file system is reached. It travels with the job, and its text must have no secret. */
public interface Volumes extends Serializable {
  /** Connects and logs in. It throws as a {@link Volume} does. */
  Volume open() throws IOException;

  /** What stands before a path in messages and identities, such as {@code sftp://host:22}. */
  String label();
}
