package io.chunjun.core.connector;

import io.chunjun.core.catalog.Column;
import java.io.Serializable;
import java.util.List;

/**
 * One of the tables or queries that a job reads.
 *
 * @param estimatedRows negative if unknown or endless
 */
public record SourceTable(String label, List<Column> columns, long estimatedRows)
    implements Serializable {}
