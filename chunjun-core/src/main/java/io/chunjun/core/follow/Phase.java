package io.chunjun.core.follow;

/** How a table's target relates to the changes that are being read. */
enum Phase {
  /** Its copy has them already. */
  COPIED,
  /** Its copy may have any of them, and later ones. */
  UNSURE,
  /** It has all earlier changes and no later one. */
  LIVE
}
