package io.chunjun.core.catalog;

import java.util.List;

/**
 * What creating tables would come to.
 *
 * @param statements in their order
 * @param tables with the columns that they would have, as far as their declarations tell
 */
public record Rehearsal(List<String> statements, List<Table> tables) {}
