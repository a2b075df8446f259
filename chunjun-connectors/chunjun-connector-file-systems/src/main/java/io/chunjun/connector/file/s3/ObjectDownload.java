package io.chunjun.connector.file.s3;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.connector.file.remote.Download;
import java.io.IOException;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

/** An object on its way here. */
final class ObjectDownload extends Download {
  /** Reading this much of a download is quicker than a new connection. */
  private static final int MOST_DRAINED = 64 << 10;

  private final Requests requests;
  private final ResponseInputStream<GetObjectResponse> in;

  ObjectDownload(Requests requests, String file, ResponseInputStream<GetObjectResponse> in) {
    super(requests.bucket().label() + file, requireNonNullElse(in.response().contentLength(), 0L));
    this.requests = requests;
    this.in = in;
  }

  @Override
  protected int receive(byte[] into, int offset, int length) throws IOException {
    requests.checkOpen();
    try {
      return in.read(into, offset, length);
    } catch (IOException | SdkException e) {
      in.abort();
      throw requests.broken(e);
    }
  }

  @Override
  protected void complete() {
    abandon(0);
  }

  /** A plain close would read all that is left. */
  @Override
  protected void abandon(long remainingBytes) {
    try (in) {
      if (remainingBytes > MOST_DRAINED) {
        in.abort();
      }
    } catch (IOException | SdkException e) {
      // The pool drops the connection.
    }
  }
}
