package io.chunjun.core.fit;

import io.chunjun.core.row.MalformedText;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * Turns a boxed value into the equal value of a target type, or says why there is none. This is the
 * only place where a value changes its kind, for every connector and every kind of job.
 */
public final class Coercion {
  private final ValueType source;
  private final ValueType target;
  private final FitPolicy policy;

  public Coercion(ValueType source, ValueType target, FitPolicy policy) {
    this.source = source;
    this.target = target;
    this.policy = policy;
  }

  /** Returns null only where the policy asks for it. */
  public @Nullable Object apply(Object value) throws MisfitException {
    if (value instanceof MalformedText text) {
      return apply(text.bytes());
    }
    Kind kind = target.kind();
    if (kind.isNumber() || kind == Kind.BOOLEAN) {
      if (policy.emptyAsNull() && "".equals(value)) {
        return null;
      }
      Object number =
          source.kind() == Kind.BITS && value instanceof String bits && !bits.isEmpty()
              ? new BigDecimal(new BigInteger(bits, 2))
              : value;
      return NumberCoercion.convert(number, target, policy);
    }
    if (kind.isTemporal()) {
      return TimeCoercion.convert(value, target, policy);
    }
    return TextCoercion.convert(value, source, target, policy);
  }
}
