package io.hivemask.hive;

import org.apache.hadoop.io.Text;

/**
 * Texts that already have a result's length, so that it can be copied straight into one. A Text's
 * length can be set only by a copy of its own, which costs a good part of a cheap call.
 */
final class SizedTexts {
  /** Longer results share the last one. */
  private final Text[] byLength = new Text[129];

  private byte[] blank = {};

  Text ofLength(int length) {
    int slot = Math.min(length, byLength.length - 1);
    Text text = byLength[slot];
    return text != null && text.getLength() == length ? text : resize(slot, length);
  }

  private Text resize(int slot, int length) {
    if (byLength[slot] == null) {
      byLength[slot] = new Text();
    }
    if (blank.length < length) {
      blank = new byte[length + length / 8];
    }
    byLength[slot].set(blank, 0, length);
    return byLength[slot];
  }
}
