package io.hivemask.bridge;

import java.nio.ByteBuffer;
import java.util.Map;

/**
 * A function bound in the native library, with the buffers that its values cross in.
 *
 * <p>Only the thread that made it may use it, which spares the hot path a lock. It need not be
 * closed: the library frees it once it has been collected.
 */
public final class Call implements AutoCloseable {
  private static final int TEXT = 0;
  private static final int INTEGERS = 1;
  private static final int DATES = 2;
  private static final int SPANS = 3;

  private final Result result = new Result();
  private Thread owner = Thread.currentThread();
  private long handle;
  private Frame input;
  private Frame output;

  /** Set by the native library. */
  private String note;

  private Call() {
    Library.link();
    input = new Frame(0);
    output = new Frame(0);
  }

  /**
   * Checks a SQL call, given each argument's type and each constant's text, and returns the names
   * of the result's columns.
   */
  public static String[] columns(String name, String[] types, String[] constants) {
    Library.link();
    return check(name, types, constants);
  }

  public static Call function(String name, String[] options, String home, Host host) {
    Call call = new Call();
    call.handle = call.bindFunction(name, options, home, host);
    return call;
  }

  public static Call interceptor(Map<String, String> settings) {
    Call call = new Call();
    String[] keys = settings.keySet().toArray(new String[0]);
    String[] values = settings.values().toArray(new String[0]);
    call.handle = call.bindInterceptor(keys, values, new Host());
    return call;
  }

  /** For a function, the fingerprints of its keys. For an interceptor, what it will do. */
  public String note() {
    return note;
  }

  public boolean belongsToThisThread() {
    return owner == Thread.currentThread();
  }

  /** Hands the call to this thread, for a caller whose own lock guards every use. */
  public void adopt() {
    owner = Thread.currentThread();
  }

  /** Returns the length of one value's result, or -1 for NULL. {@link #copyRow} gives its bytes. */
  public int evaluate(byte[] bytes, int start, int length) {
    fitInput(length).bytesAt(0).put(bytes, start, length);
    int size = evaluateRow(TEXT, length);
    return keepsOutput(size) ? size : evaluate(bytes, start, length);
  }

  /** The same for a whole number. */
  public int evaluate(long value) {
    fitInput(Long.BYTES).bytesAt(0).putLong(value);
    int size = evaluateRow(INTEGERS, Long.BYTES);
    return keepsOutput(size) ? size : evaluate(value);
  }

  public void copyRow(byte[] to, int length) {
    output.bytesAt(0).get(to, 0, length);
  }

  /** The last row's result, for a BOOLEAN function. */
  public boolean isRowTrue() {
    return output.bytesAt(0).get() != 0;
  }

  /** Evaluates the values, and clears them. */
  public Result evaluate(Texts values) {
    int rows = values.count();
    values.writeTo(fitInput(values.frameSize()));
    values.clear();
    return finish(TEXT, rows);
  }

  public Result evaluate(Spans values) {
    values.writeTo(fitInput(values.frameSize()));
    return finish(SPANS, values.count());
  }

  public Result evaluateIntegers(long[] values, int rows) {
    fitInput(Long.BYTES * rows).bytesAt(0).asLongBuffer().put(values, 0, rows);
    return finish(INTEGERS, rows);
  }

  /** Dates are days since 1970-01-01. */
  public Result evaluateDates(int[] values, int rows) {
    fitInput(Integer.BYTES * rows).putWords(values, rows);
    return finish(DATES, rows);
  }

  @Override
  public void close() {
    checkOwner();
    long closing = handle;
    handle = 0;
    free(closing);
  }

  private int evaluateRow(int kind, int length) {
    return evaluateRow(
        handle, kind, length, input.address, input.capacity, output.address, output.capacity);
  }

  /** False if the output's buffer had to be replaced, so that the result must be written again. */
  private boolean keepsOutput(int size) {
    if (size < 0 || Frame.suits(output.capacity, size)) {
      return true;
    }
    output = new Frame(size);
    return false;
  }

  private Result finish(int kind, int rows) {
    int resultSize =
        evaluateBatch(
            handle, kind, rows, input.address, input.capacity, output.address, output.capacity);
    if (!keepsOutput(resultSize)) {
      copyResult(handle, output.address, output.capacity);
    }
    result.readFrom(output);
    return result;
  }

  private Frame fitInput(int size) {
    checkOwner();
    if (!Frame.suits(input.capacity, size)) {
      input = new Frame(size);
    }
    return input;
  }

  private void checkOwner() {
    if (!belongsToThisThread()) {
      throw new IllegalStateException("a Call was used by a thread that did not make it");
    }
  }

  private static native String[] check(String name, String[] types, String[] constants);

  static native long address(ByteBuffer buffer);

  // These are instance methods so that the JVM keeps the handle's owner alive while they run.

  private native long bindFunction(String name, String[] options, String home, Host host);

  private native long bindInterceptor(String[] keys, String[] values, Host host);

  private native int evaluateRow(
      long call, int kind, int length, long in, int inSize, long out, int outSize);

  private native int evaluateBatch(
      long call, int kind, int rows, long in, int inSize, long out, int outSize);

  private native void copyResult(long call, long out, int outSize);

  private native void free(long call);
}
