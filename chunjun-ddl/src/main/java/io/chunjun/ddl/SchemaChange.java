package io.chunjun.ddl;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.TableName;
import java.util.List;

/** One difference between two layouts of a table. Columns go by their ids. */
public sealed interface SchemaChange {
  ChangeKind kind();

  /** What the source did, as a phrase that follows the table's name. */
  String describe();

  /** Whether a copy that ran meanwhile may have read other values than its layout says. */
  default boolean upsetsCopy() {
    return true;
  }

  /** The table has another name. */
  record RenameTable(TableName to) implements SchemaChange {
    @Override
    public ChangeKind kind() {
      return ChangeKind.RENAME_TABLE;
    }

    @Override
    public String describe() {
      return "is now " + to;
    }
  }

  /** There is a new column. */
  record AddColumn(int id, Column column) implements SchemaChange {
    @Override
    public ChangeKind kind() {
      return ChangeKind.ADD_COLUMN;
    }

    @Override
    public String describe() {
      return "has the new column " + column.name() + " " + column.raw().declaration();
    }
  }

  /** A column is gone. */
  record DropColumn(int id, Column column) implements SchemaChange {
    @Override
    public ChangeKind kind() {
      return ChangeKind.DROP_COLUMN;
    }

    @Override
    public String describe() {
      return "has dropped column " + column.name();
    }
  }

  /** A column has another name. */
  record RenameColumn(int id, String from, String to) implements SchemaChange {
    @Override
    public ChangeKind kind() {
      return ChangeKind.RENAME_COLUMN;
    }

    @Override
    public String describe() {
      return "has renamed column " + from + " to " + to;
    }
  }

  /** A column has another type or formula. */
  record RetypeColumn(int id, Column from, Column to) implements SchemaChange {
    /** Whether every row surely has the value that it had. */
    public boolean keepsValues() {
      return Widening.keepsValues(from, to);
    }

    @Override
    public ChangeKind kind() {
      return ChangeKind.RETYPE_COLUMN;
    }

    @Override
    public String describe() {
      return "has changed column " + to.name() + " to " + to.raw().declaration();
    }
  }

  /** A column has another default, or begins or ceases to allow NULL. */
  record RedefineColumn(int id, Column from, Column to) implements SchemaChange {
    @Override
    public ChangeKind kind() {
      return ChangeKind.RETYPE_COLUMN;
    }

    @Override
    public String describe() {
      return "has changed the "
          + (from.nullable() == to.nullable() ? "default" : "nullability")
          + " of column "
          + to.name();
    }

    @Override
    public boolean upsetsCopy() {
      return from.nullable() != to.nullable();
    }
  }

  /** Rows are known by other columns. */
  record ChangeKey(List<String> to) implements SchemaChange {
    @Override
    public ChangeKind kind() {
      return ChangeKind.RETYPE_COLUMN;
    }

    @Override
    public String describe() {
      return to.isEmpty() ? "has lost its key" : "has the new key (" + String.join(", ", to) + ")";
    }
  }

  /** There is a new index, or one has come back with another definition. */
  record AddIndex(Index index) implements SchemaChange {
    @Override
    public ChangeKind kind() {
      return ChangeKind.INDEX;
    }

    @Override
    public String describe() {
      return "has the new index " + index.name();
    }

    @Override
    public boolean upsetsCopy() {
      return false;
    }
  }

  /** An index of the old layout is gone. */
  record DropIndex(Index index) implements SchemaChange {
    @Override
    public ChangeKind kind() {
      return ChangeKind.INDEX;
    }

    @Override
    public String describe() {
      return "has dropped index " + index.name();
    }

    @Override
    public boolean upsetsCopy() {
      return false;
    }
  }
}
