package io.chunjun.core.log;

import io.chunjun.core.connector.DatabaseAccess;
import io.chunjun.core.option.Options;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.flink.types.RowKind;

/**
 * What a job's reader of a log asks for.
 *
 * @param options for {@code access.sourceOptions()}, already checked
 * @param tables from the log's default schema, the expressions of its {@link TableFilter}
 * @param kinds of INSERT, UPDATE_AFTER and DELETE, those that the job wants
 * @param skipsDdl whether schema changes are to be left out
 * @param unfit the paths of settings that a writer of all tables cannot honour
 * @param createsTables whether the target is to get the tables that it lacks
 */
public record LogRequest(
    DatabaseAccess access,
    DatabaseAccess.Address address,
    Options options,
    Function<String, List<String>> tables,
    LogStart start,
    Set<RowKind> kinds,
    boolean skipsDdl,
    boolean createsTables,
    boolean ignoresCascades,
    List<String> unfit) {}
