package io.chunjun.server.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.chunjun.core.error.RefusedException;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Encrypts with AES-GCM. A sealed value is a random nonce, and then the cipher text with its tag.
 */
final class Vault {
  private static final String CIPHER = "AES/GCM/NoPadding";
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BITS = 128;
  private static final int SHORTEST_KEY = 32;

  private final SecureRandom random = new SecureRandom();
  private final SecretKey key;

  /** The text must be random, as nothing slows guessing down. */
  Vault(String secret) {
    if (secret.length() < SHORTEST_KEY) {
      throw new RefusedException(
          "The key of the server's data needs at least "
              + SHORTEST_KEY
              + " random characters, such as those of \"openssl rand -base64 32\".");
    }
    key = new SecretKeySpec(Hashing.sha256().hashString(secret, UTF_8).asBytes(), "AES");
  }

  byte[] seal(String text) {
    byte[] nonce = new byte[NONCE_BYTES];
    random.nextBytes(nonce);
    try {
      return com.google.common.primitives.Bytes.concat(
          nonce, cipher(Cipher.ENCRYPT_MODE, nonce).doFinal(text.getBytes(UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This Java has no " + CIPHER, e);
    }
  }

  String open(byte[] bytes) {
    try {
      return new String(
          cipher(Cipher.DECRYPT_MODE, bytes)
              .doFinal(bytes, NONCE_BYTES, bytes.length - NONCE_BYTES),
          UTF_8);
    } catch (GeneralSecurityException e) {
      throw new RefusedException(
          "The server's data was encrypted with another key. Restore its file key, or set"
              + " CHUNJUN_KEY as before.",
          e);
    }
  }

  /** Equal for equal texts, and of no use for guessing a password in one. */
  String fingerprint(String text) {
    return Hashing.hmacSha256(Hashing.sha256().hashBytes(key.getEncoded()).asBytes())
        .hashString(text, UTF_8)
        .toString();
  }

  private Cipher cipher(int mode, byte[] startingWithNonce) throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance(CIPHER);
    cipher.init(mode, key, new GCMParameterSpec(TAG_BITS, startingWithNonce, 0, NONCE_BYTES));
    return cipher;
  }
}
