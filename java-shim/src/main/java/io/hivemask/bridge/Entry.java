package io.hivemask.bridge;

/** What an adapter needs of a registry entry. Each generated class has one. */
public final class Entry {
  public final String name;

  /** How many of its arguments are columns. The rest are constants. */
  public final int inputs;

  /** The registry's word for its result. */
  private final String returns;

  /** Whether it needs a key or a database, and so a home and a file system. */
  public final boolean readsFiles;

  public Entry(String name, int inputs, String returns, boolean readsFiles) {
    this.name = name;
    this.inputs = inputs;
    this.returns = returns;
    this.readsFiles = readsFiles;
  }

  public boolean isBoolean() {
    return returns.equals("boolean");
  }

  public boolean isTable() {
    return returns.equals("table");
  }

  /** Whether its result's type follows its first input's. */
  public boolean keepsType() {
    return returns.equals("like_first");
  }
}
