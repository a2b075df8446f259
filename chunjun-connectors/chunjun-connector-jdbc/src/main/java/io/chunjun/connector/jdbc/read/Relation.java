package io.chunjun.connector.jdbc.read;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a scan reads from, before the job's column list applies.
 *
 * @param table null if the rows come from the job's own SQL
 * @param repeatable false if two runs of the FROM item in one snapshot can give different rows
 */
record Relation(
    String label, String from, @Nullable Table table, List<Column> columns, boolean repeatable) {}
