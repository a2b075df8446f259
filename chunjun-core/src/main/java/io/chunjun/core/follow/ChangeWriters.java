package io.chunjun.core.follow;

import java.io.Serializable;

/** Travels with the job and opens a target's writer where it runs. */
public interface ChangeWriters extends Serializable {
  ChangeWriter open();
}
