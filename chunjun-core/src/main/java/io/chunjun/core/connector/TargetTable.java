package io.chunjun.core.connector;

import io.chunjun.core.catalog.Column;
import java.io.Serializable;
import java.util.List;

/**
 * Where one source table goes.
 *
 * @param columns paired with the source's by position
 */
public record TargetTable(String label, List<Column> columns, ReadOrder order)
    implements Serializable {}
