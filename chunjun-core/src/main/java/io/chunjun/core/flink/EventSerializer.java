package io.chunjun.core.flink;

import io.chunjun.core.row.Event;
import io.chunjun.core.row.Lane;
import java.io.IOException;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/**
 * Sends events between tasks. A chained source and sink hand them over by reference, and a batch is
 * a few large arrays, so plain Java serialization costs little. Events are never kept in state.
 */
public final class EventSerializer extends TypeSerializer<Event> {
  private static final long serialVersionUID = 1L;

  private final JavaSerializer<Event> bytes = new JavaSerializer<>(Event.class);

  @Override
  public boolean isImmutableType() {
    return true;
  }

  @Override
  public TypeSerializer<Event> duplicate() {
    return this;
  }

  @Override
  public Event createInstance() {
    return new Event.SplitEnd(new Lane(0, 0), null);
  }

  @Override
  public Event copy(Event from) {
    return from;
  }

  @Override
  public Event copy(Event from, Event reuse) {
    return from;
  }

  @Override
  public void copy(DataInputView source, DataOutputView target) throws IOException {
    int length = source.readInt();
    target.writeInt(length);
    target.write(source, length);
  }

  @Override
  public int getLength() {
    return -1;
  }

  @Override
  public void serialize(Event event, DataOutputView target) throws IOException {
    byte[] serialized = bytes.serialize(event);
    target.writeInt(serialized.length);
    target.write(serialized);
  }

  @Override
  public Event deserialize(DataInputView source) throws IOException {
    byte[] serialized = new byte[source.readInt()];
    source.readFully(serialized);
    return bytes.deserialize(bytes.getVersion(), serialized);
  }

  @Override
  public Event deserialize(Event reuse, DataInputView source) throws IOException {
    return deserialize(source);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof EventSerializer;
  }

  @Override
  public int hashCode() {
    return EventSerializer.class.hashCode();
  }

  @Override
  public TypeSerializerSnapshot<Event> snapshotConfiguration() {
    return new Snapshot();
  }

  /** Flink creates it by reflection. */
  public static final class Snapshot extends SimpleTypeSerializerSnapshot<Event> {
    public Snapshot() {
      super(EventSerializer::new);
    }
  }
}
