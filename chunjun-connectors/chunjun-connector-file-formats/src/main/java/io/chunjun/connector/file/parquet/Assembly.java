package io.chunjun.connector.file.parquet;

import io.chunjun.connector.file.binary.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * Collects a record as it is stored: a group is an array of its fields, and a repeated field a
 * list. Nothing here can fail, so a bad value never leaves the columns out of step.
 */
final class Assembly extends RecordMaterializer<@Nullable Object[]> {
  private final Group root;
  private long items;

  Assembly(MessageType schema) {
    root = new Group(schema, record -> {});
  }

  /** Whether the last record had too many values, and lacks some. */
  boolean isCutOff() {
    return items > Values.MOST_ITEMS;
  }

  void reset() {
    items = 0;
  }

  @Override
  public @Nullable Object[] getCurrentRecord() {
    return root.fields;
  }

  @Override
  public GroupConverter getRootConverter() {
    return root;
  }

  /** The values of a repeated field. */
  record Repeated(List<Object> items) {}

  private final class Group extends GroupConverter {
    private final List<Converter> converters = new ArrayList<>();
    private final Consumer<Object> parent;
    private @Nullable Object[] fields = new Object[0];

    Group(GroupType type, Consumer<Object> parent) {
      this.parent = parent;
      for (Type field : type.getFields()) {
        int index = converters.size();
        Consumer<Object> into =
            field.isRepetition(Type.Repetition.REPEATED)
                ? value -> repeat(index, value)
                : value -> fields[index] = value;
        converters.add(field.isPrimitive() ? new Leaf(into) : new Group(field.asGroupType(), into));
      }
    }

    @Override
    public Converter getConverter(int index) {
      return converters.get(index);
    }

    @Override
    public void start() {
      fields = new Object[converters.size()];
    }

    @Override
    public void end() {
      parent.accept(fields);
    }

    private void repeat(int index, Object value) {
      Repeated all =
          fields[index] instanceof Repeated begun ? begun : new Repeated(new ArrayList<>());
      fields[index] = all;
      items += value instanceof Object[] group ? group.length : 1;
      if (!isCutOff()) {
        all.items().add(value);
      }
    }
  }

  private static final class Leaf extends PrimitiveConverter {
    private final Consumer<Object> into;

    Leaf(Consumer<Object> into) {
      this.into = into;
    }

    @Override
    public void addBinary(Binary value) {
      into.accept(value);
    }

    @Override
    public void addBoolean(boolean value) {
      into.accept(value);
    }

    @Override
    public void addDouble(double value) {
      into.accept(value);
    }

    @Override
    public void addFloat(float value) {
      into.accept(value);
    }

    @Override
    public void addInt(int value) {
      into.accept((long) value);
    }

    @Override
    public void addLong(long value) {
      into.accept(value);
    }
  }
}
