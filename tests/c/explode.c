// explode SIZE FIELD...
//
// Explodes [{},{},...] of about that many bytes in 512 MiB of memory, and then a small document with
// the same call. Prints each one's number of rows, or its error.
#include <hivemask.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static void explode(hm_call *call, int32_t objects) {
  const int32_t offsets[] = {0, 3 * objects + 1};
  char *text = malloc(offsets[1]);
  for (int32_t i = 0; i < objects; i++) memcpy(text + 3 * i, i ? ",{}" : "[{}", 3);
  text[3 * objects] = ']';
  const hm_column document = {HM_TEXT, 1, text, offsets[1], offsets, NULL};
  hm_result result;
  if (hm_evaluate_columns(call, &document, 1, &result)) {
    puts(hm_last_error());
  } else {
    printf("%zu\n", result.columns[0].rows);
  }
  free(text);
}

int main(int count, const char **words) {
  const struct rlimit cap = {512 << 20, 512 << 20};
  hm_call *call;
  if (setrlimit(RLIMIT_AS, &cap) || hm_bind("json_explode", words + 2, count - 2, NULL, &call)) return 1;
  explode(call, atoi(words[1]) / 3 - 1);
  explode(call, 1);
  hm_free(call);
  return 0;
}
