package io.chunjun.core.catalog;

import java.util.Map;

/**
 * A table to create after the model of another, possibly on another engine.
 *
 * @param types declarations that the user chose, by column name
 */
public record NewTable(Table model, Map<String, String> types) {}
