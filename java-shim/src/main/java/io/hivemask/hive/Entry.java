package io.hivemask.hive;

/** What the adapters need of a registry entry. Each generated class has one. */
public final class Entry {
  /** The Hive type of a function's result. */
  public enum Returns {
    TEXT,
    BOOLEAN,
    TABLE
  }

  final String name;
  final Returns returns;
  final boolean takesValue;
  final boolean readsFiles;

  public Entry(String name, Returns returns, boolean takesValue, boolean readsFiles) {
    this.name = name;
    this.returns = returns;
    this.takesValue = takesValue;
    this.readsFiles = readsFiles;
  }
}
