package io.chunjun.connector.jdbc.dialect;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.probe.Digest;
import java.util.List;
import java.util.Optional;

/** The SQL by which a database hashes a row; see {@link Digest}. */
public interface Summing {
  /** A cell's text, which is NULL for NULL; nothing if there is no sure one. */
  Optional<String> text(Column column, String name, Digest.Cell cell);

  /** The number of bytes in a text. */
  String length(String text);

  /** With a comma between them. None is NULL. */
  String joined(List<String> pieces);

  /** The empty text for NULL. */
  String orEmpty(String piece);

  /** The number that the first 15 hexadecimal digits of a text's MD5 spell. */
  String hash(String text);
}
