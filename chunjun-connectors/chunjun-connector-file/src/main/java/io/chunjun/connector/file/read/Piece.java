package io.chunjun.connector.file.read;

import io.chunjun.connector.file.format.StoredFile;
import io.chunjun.core.json.Json;
import java.util.List;

/** A part of a file, as its format has cut it. A split is a list of these. */
record Piece(StoredFile file, String part) {
  static String text(List<Piece> pieces) {
    return new Json()
        .with(
            "pieces",
            pieces.stream()
                .map(
                    piece ->
                        piece.file.json().with("part", piece.part.isEmpty() ? null : piece.part))
                .toList())
        .toString();
  }

  static List<Piece> parse(String split) {
    return Json.parse(split).list("pieces", Json.class).stream()
        .map(json -> new Piece(StoredFile.parse(json), json.find("part").orElse("")))
        .toList();
  }
}
