package io.hivemask.flume;

import io.hivemask.bridge.Call;
import io.hivemask.bridge.Result;
import io.hivemask.bridge.Texts;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flume.Context;
import org.apache.flume.Event;
import org.apache.flume.event.SimpleEvent;
import org.apache.flume.interceptor.Interceptor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Masks event bodies before they reach a channel. docs/flume.md gives the settings. */
public final class MaskInterceptor implements Interceptor {
  private static final Logger LOG = LoggerFactory.getLogger(MaskInterceptor.class);

  // The result's columns.
  private static final int BODY = 0;
  private static final int REASON = 1;

  /** More than any line that is masked, so the library refuses a longer body from this much. */
  private static final int MOST_BYTES = 32 << 20;

  private static final byte[] EMPTY = {};

  private final Call call;
  private final Texts bodies = new Texts();
  private final Misfits misfits = new Misfits(LOG);

  private MaskInterceptor(Call call) {
    this.call = call;
  }

  @Override
  public void initialize() {
    LOG.info("hivemask: {}", call.note());
  }

  @Override
  public Event intercept(Event event) {
    List<Event> masked = intercept(Collections.singletonList(event));
    return masked.isEmpty() ? null : masked.get(0);
  }

  /** Returns new events: after a full channel, some sources bring the same ones again. */
  @Override
  public synchronized List<Event> intercept(List<Event> events) {
    call.adopt();
    bodies.clear();
    Event[] all = events.toArray(new Event[0]);
    List<Event> masked = new ArrayList<>(all.length);
    for (int next = 0; next < all.length; ) {
      int first = next;
      while (next < all.length && add(all[next].getBody())) {
        next++;
      }
      Result result = call.evaluate(bodies);
      for (int row = 0; row < next - first; row++) {
        collect(all[first + row], result, row, masked);
      }
    }
    misfits.logIfDue();
    return masked;
  }

  /** Leaves the call to be collected: a source that failed to start is closed and tried again. */
  @Override
  public synchronized void close() {
    misfits.log();
  }

  private boolean add(byte[] body) {
    byte[] bytes = body == null ? EMPTY : body;
    int length = Math.min(bytes.length, MOST_BYTES);
    boolean hasRoom = bodies.hasRoomFor(length);
    if (hasRoom) {
      bodies.add(bytes, 0, length);
    }
    return hasRoom;
  }

  private void collect(Event original, Result result, int row, List<Event> masked) {
    Map<String, String> headers = original.getHeaders();
    byte[] body = cell(result, BODY, row);
    byte[] reason = cell(result, REASON, row);
    if (reason != null) {
      String why = new String(reason, StandardCharsets.UTF_8);
      misfits.count(why, body == null);
      headers = headers == null ? new HashMap<>() : new HashMap<>(headers);
      // A channel selector matches whole values, so the reason has a header of its own.
      headers.put("hivemask.error", "true");
      headers.put("hivemask.reason", why);
    }
    if (body != null) {
      Event event = new SimpleEvent();
      event.setHeaders(headers);
      event.setBody(body);
      masked.add(event);
    }
  }

  private static byte[] cell(Result result, int column, int row) {
    int length = result.length(column, row);
    if (length < 0) {
      return null;
    }
    int start = result.start(column, row);
    return Arrays.copyOfRange(result.bytes(), start, start + length);
  }

  /** What an agent file names as the interceptor's type. */
  public static final class Builder implements Interceptor.Builder {
    private Map<String, String> settings;

    public Builder() {}

    @Override
    public void configure(Context context) {
      settings = parameters(context);
      // Flume expects a bad setting to fail here.
      Call.interceptor(settings).close();
    }

    @Override
    public Interceptor build() {
      return new MaskInterceptor(Call.interceptor(settings));
    }

    /** The method's return type changed in Flume 1.10, so no one direct call links to all. */
    @SuppressWarnings("unchecked")
    private static Map<String, String> parameters(Context context) {
      try {
        return (Map<String, String>) Context.class.getMethod("getParameters").invoke(context);
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException("hivemask: cannot read this Flume's settings", e);
      }
    }
  }
}
