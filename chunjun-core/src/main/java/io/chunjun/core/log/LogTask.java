package io.chunjun.core.log;

import io.chunjun.core.catalog.TableName;
import java.io.Serializable;
import java.util.List;
import java.util.Set;

/**
 * What a reader is to follow.
 *
 * @param tables as they are at the position, or at their own {@code since} if that is later. Until
 *     then such a table's name counts as outside the filter
 * @param filter any other table that matches is reported when it appears
 * @param passedOver tables with an obstacle, which are reported only once that is gone
 */
public record LogTask(
    String position, List<Layout> tables, TableFilter filter, Set<TableName> passedOver)
    implements Serializable {}
