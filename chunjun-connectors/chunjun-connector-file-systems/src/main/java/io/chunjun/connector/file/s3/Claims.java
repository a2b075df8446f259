package io.chunjun.connector.file.s3;

import io.chunjun.core.error.OutageException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;

/**
 * Creates objects that only one writer can.
 *
 * <p>Invariant: no claim is made before the store has refused a second write of one key, since some
 * ignore the condition.
 */
record Claims(Requests requests) {
  private static final String OWNER = "chunjun-claim";
  private static final int CONFLICT = 409;
  private static final int TAKEN = 412;
  private static final int NOT_IMPLEMENTED = 501;
  private static final int MOST_TRIES = 20;

  boolean claim(String key, byte[] content) throws IOException {
    String owner = UUID.randomUUID().toString();
    if (!requests.bucket().limits().hasConditions()) {
      return ownerOf(key).isEmpty() && puts(request(key, owner), content);
    }
    proveConditions(key.substring(0, key.lastIndexOf('/') + 1) + "." + owner);
    for (int tries = 0; tries < MOST_TRIES; tries++) {
      if (puts(request(key, owner).ifNoneMatch("*"), content)) {
        return true;
      }
      // The client's retry meets its own object, and of two requests at once both can fail.
      Optional<String> found = ownerOf(key);
      if (found.isPresent()) {
        return found.get().equals(owner);
      }
    }
    throw new OutageException(
        "Other writers keep " + requests.bucket().label() + "/" + key + " busy.");
  }

  private void proveConditions(String key) throws IOException {
    Bucket bucket = requests.bucket();
    if (bucket.hasProvenConditions().get()) {
      return;
    }
    puts(request(key, "").ifNoneMatch("*"), new byte[1]);
    boolean isIgnored = puts(request(key, "").ifNoneMatch("*"), new byte[1]);
    requests.send(s3 -> s3.deleteObject(to -> to.bucket(bucket.name()).key(key)));
    if (isIgnored) {
      throw lacksConditions();
    }
    bucket.hasProvenConditions().set(true);
  }

  private boolean puts(PutObjectRequest.Builder request, byte[] content) throws IOException {
    try (Part part = new Part()) {
      part.add(content, 0, content.length);
      ObjectUpload.put(requests, request, part);
      return true;
    } catch (Requests.Refusal e) {
      if (e.status() == TAKEN || e.status() == CONFLICT) {
        return false;
      }
      throw e.status() == NOT_IMPLEMENTED
              || String.valueOf(e.getMessage()).contains("NotImplemented")
          ? lacksConditions()
          : e;
    }
  }

  private Optional<String> ownerOf(String key) throws IOException {
    try {
      return Optional.of(
          requests
              .send(s3 -> s3.headObject(to -> to.bucket(requests.bucket().name()).key(key)))
              .metadata()
              .entrySet()
              .stream()
              .filter(entry -> entry.getKey().equalsIgnoreCase(OWNER))
              .map(Map.Entry::getValue)
              .findFirst()
              .orElse(""));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  private static PutObjectRequest.Builder request(String key, String owner) {
    return PutObjectRequest.builder()
        .key(key)
        .metadata(owner.isEmpty() ? Map.of() : Map.of(OWNER, owner));
  }

  private static IOException lacksConditions() {
    return new IOException(
        "the store does not honour If-None-Match, so two writers could commit the same rows."
            + " Upgrade it; or, if only one process writes to this path at a time, set"
            + " conditionalWrites to false");
  }
}
