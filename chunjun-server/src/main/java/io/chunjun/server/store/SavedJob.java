package io.chunjun.server.store;

/**
 * A job with a name.
 *
 * @param schedule a cron expression, or empty
 * @param zone that of the schedule; empty for the server's
 */
public record SavedJob(String name, String schedule, String zone, Script script) {}
