package io.chunjun.core.log;

/** The special value of a cell that an update has left as it was. */
public enum Unchanged {
  VALUE
}
