package io.hivemask.bridge;

import java.util.function.Consumer;

/**
 * Lends the loaded library to other sessions. It outlives its own class loader's jar, so it must
 * need no class beyond the JDK's.
 */
final class Registrar implements Consumer<Class<?>> {
  @Override
  public void accept(Class<?> callClass) {
    register(callClass);
  }

  private static native void register(Class<?> callClass);
}
