package io.chunjun.connector.queue.format;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.row.RowBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.Encoder;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * JSON that tells changes of rows, in one of several envelopes.
 *
 * @param schemas with {@code tables}, the expressions for those whose changes are read
 * @param mustBeWhole the changes whose new row is bad if it lacks a field
 */
record ChangeJson(
    Envelope envelope,
    Pattern schemas,
    Pattern tables,
    JsonFormat images,
    Set<RowChange.Type> mustBeWhole)
    implements ChangeFormat {
  @Override
  public Decoder decoder(List<Field> fields) {
    TreeRows rows = new TreeRows(fields, envelope::read);
    return new Decoder() {
      @Override
      public void decode(byte[] message, RowBatch into) throws UndecodableException {
        for (Envelope.Told change : changesIn(message)) {
          add(change, rows, into);
        }
      }

      @Override
      public Set<String> ignored() {
        return rows.ignored();
      }
    };
  }

  @Override
  public List<Column> discover(byte[] message) throws UndecodableException {
    Shapes shapes = new Shapes();
    for (Envelope.Told change : changesIn(message)) {
      Stream.of(change.after(), change.before())
          .filter(Objects::nonNull)
          .map(TreeRows::discover)
          .forEach(shapes::add);
    }
    return shapes.columns();
  }

  @Override
  public byte[] encode(RowChange change) {
    return Jsons.write(
        json -> {
          json.writeStartObject();
          try {
            envelope.write(change, json);
          } catch (UndecodableException e) {
            throw new IllegalStateException("An image is not the JSON that was written", e);
          }
          json.writeEndObject();
        });
  }

  @Override
  public Encoder imageEncoder(List<Column> columns) {
    return images.encoder(columns);
  }

  private List<Envelope.Told> changesIn(byte[] message) throws UndecodableException {
    List<Envelope.Told> changes = new ArrayList<>();
    for (Object each : Tree.parseAll(message)) {
      if (each != null) {
        changes.addAll(envelope.open(Tree.object(each, "it")));
      }
    }
    changes.removeIf(
        change ->
            !schemas.matcher(change.schema()).matches()
                || !tables.matcher(change.table()).matches());
    return changes;
  }

  private void add(Envelope.Told change, TreeRows rows, RowBatch into) throws UndecodableException {
    if (change.type() == RowChange.Type.TRUNCATE) {
      throw new UndecodableException(
          "it says that table "
              + change.table()
              + " was truncated. Allow one bad row to keep the old rows, or copy the table afresh"
              + " into a new topic and an emptied target");
    }
    boolean isDelete = change.type() == RowChange.Type.DELETE;
    Map<String, @Nullable Object> before = change.before();
    Map<String, @Nullable Object> image = isDelete ? before : change.after();
    if (image == null) {
      throw new UndecodableException("its " + change.type() + " lacks the row");
    }
    Optional<String> lacked =
        mustBeWhole.contains(change.type()) ? rows.lackedBy(image) : Optional.empty();
    if (lacked.isPresent()) {
      throw new UndecodableException(
          "its "
              + change.type()
              + " lacks the field "
              + lacked.get()
              + ". Have the source log whole rows, or leave that column out. If it stands for NULL,"
              + " set failOnMissingField to false");
    } else if (change.type() != RowChange.Type.UPDATE) {
      rows.add(image, isDelete ? RowKind.DELETE : RowKind.INSERT, into);
      return;
    }
    if (before != null && before.size() >= image.size()) {
      rows.add(before, RowKind.UPDATE_BEFORE, into);
    }
    rows.add(image, RowKind.UPDATE_AFTER, into);
  }
}
