package io.chunjun.core.connector;

import io.chunjun.core.fit.FitPolicy;
import java.util.function.Supplier;

/**
 * The way back to what a sink writes of one source table.
 *
 * @param place equal for the tables of one database
 * @param database opens that one for reading
 */
public record ReadBack(
    Written written, FitPolicy policy, String place, Supplier<Database> database) {}
