package io.hivemask.bridge;

import java.math.BigInteger;
import java.util.Arrays;

/** Values of one or two 64-bit words each. src/engine/scalar.rs gives each type's. */
public final class Numbers extends Input {
  /** Hosts keep a DECIMAL of up to this many digits in a long, which is far cheaper. */
  public static final int SHORT_DECIMAL = 18;

  private static final long SHORT_END = 1_000_000_000_000_000_000L;

  private final int wordsEach;
  private long[] own = new long[2];
  private long[] words = own;
  private int size;

  public Numbers(int wordsEach) {
    this.wordsEach = wordsEach;
  }

  public void add(long word) {
    if (size == own.length) {
      own = Arrays.copyOf(own, 2 * size);
      words = own;
    }
    own[size++] = word;
  }

  /** Adds the two words of a DECIMAL's digits. */
  public void addDigits(BigInteger digits) {
    add(digits.longValue());
    add(digits.shiftRight(Long.SIZE).longValue());
  }

  /** The same for digits that fit in one. */
  public void addDigits(long digits) {
    add(digits);
    add(digits >> (Long.SIZE - 1));
  }

  /** A DECIMAL's digits, from its two words. */
  public static BigInteger digits(long low, long high) {
    long carry = low >>> (Long.SIZE - 1);
    return BigInteger.valueOf(high + carry).shiftLeft(Long.SIZE).add(BigInteger.valueOf(low));
  }

  /**
   * Whether two words hold no more than {@link #SHORT_DECIMAL} digits, and so all in the low one.
   */
  public static boolean isShort(long low, long high) {
    return high == low >> (Long.SIZE - 1) && low < SHORT_END && low > -SHORT_END;
  }

  /** Takes the start of an array as it is. */
  public void set(long[] array, int length) {
    words = array;
    size = length;
  }

  @Override
  public int count() {
    return size / wordsEach;
  }

  @Override
  public void clear() {
    set(own, 0);
  }

  @Override
  int layout() {
    return Long.BYTES * wordsEach;
  }

  @Override
  int frameSize() {
    return Long.BYTES * size;
  }

  @Override
  void writeTo(Frame frame, int position) {
    frame.putLongs(position, words, size);
  }
}
