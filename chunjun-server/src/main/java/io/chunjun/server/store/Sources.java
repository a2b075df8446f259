package io.chunjun.server.store;

import java.util.List;
import java.util.Optional;

/** The stored data sources. */
public record Sources(Storage storage) {
  public List<Source> all() {
    return storage
        .get(
            db ->
                db.createQuery("SELECT sealed FROM source ORDER BY name")
                    .mapTo(byte[].class)
                    .list())
        .stream()
        .map(bytes -> storage.open(bytes, Source.class))
        .toList();
  }

  public Optional<Source> find(String name) {
    return storage
        .get(
            db ->
                db.select("SELECT sealed FROM source WHERE name = ?", name)
                    .mapTo(byte[].class)
                    .findOne())
        .map(bytes -> storage.open(bytes, Source.class));
  }

  public void put(Source source) {
    storage.change(
        db -> db.execute("REPLACE INTO source VALUES (?, ?)", source.name(), storage.seal(source)));
  }

  public void delete(String name) {
    storage.change(db -> db.execute("DELETE FROM source WHERE name = ?", name));
  }
}
