package io.chunjun.server.discovery;

import java.util.Map;

/**
 * A source or target in the wizard.
 *
 * @param source a data source's name
 * @param options further ones of its reader or writer
 */
public record End(String source, Map<String, Object> options) {}
