package io.chunjun.server.discovery;

import io.chunjun.clients.cli.Installation;
import io.chunjun.clients.cli.Order;
import io.chunjun.clients.cli.Subcommand;
import io.chunjun.core.error.RefusedException;
import io.chunjun.server.Wire;

/** The child process's end of a {@link Question}. */
public final class Answers {
  private Answers() {}

  public static int give(Installation installation) {
    if (System.getProperty(Order.PROPERTY) == null) {
      throw new RefusedException("Write server, server start or server stop.");
    }
    Question<?> question = Wire.read(installation.job("question").text(), Question.class);
    installation.terminal().printAsItIs(Wire.write(question.answer(new Reach(installation))));
    return Subcommand.DONE;
  }
}
