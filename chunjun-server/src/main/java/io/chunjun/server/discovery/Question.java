package io.chunjun.server.discovery;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** What only a connector can tell, and so a child process does. {@code T} is the answer. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "question")
@JsonSubTypes({
  @JsonSubTypes.Type(Forms.class),
  @JsonSubTypes.Type(ConnectionTest.class),
  @JsonSubTypes.Type(TableList.class),
  @JsonSubTypes.Type(Description.class),
  @JsonSubTypes.Type(Sampling.class)
})
public sealed interface Question<T>
    permits Forms, ConnectionTest, TableList, Description, Sampling {
  Class<T> answerType();

  /** Throws RefusedException with the cause. It changes nothing in any system. */
  T answer(Reach reach);
}
