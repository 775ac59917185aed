// What the header promises about misuse, limits, types and callbacks. Exits with 1 if any fails.
#include <hivemask.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int failures;
#define EXPECT(truth) \
  if (!(truth)) failures++, printf("line %d: %s\n", __LINE__, hm_last_error())

static int gives(hm_call *call, hm_column input, const char *text) {
  hm_result result;
  return hm_evaluate(call, &input, &result) == HM_OK && result.columns->data_size == strlen(text) &&
         !memcmp(result.columns->data, text, strlen(text));
}

static int refuses(hm_call *call, hm_column input, const char *why) {
  hm_result result;
  return hm_evaluate(call, &input, &result) == HM_ERROR_INPUT && strstr(hm_last_error(), why);
}

static void bad_binds(void) {
  hm_call *call = (hm_call *)1;
  const char *options[] = {"2", NULL};
  EXPECT(hm_bind(NULL, NULL, 0, NULL, &call) == HM_ERROR_INPUT && !call);
  EXPECT(hm_bind("mask_name", NULL, 0, NULL, NULL) == HM_ERROR_INPUT);
  EXPECT(hm_bind("mask_keep", NULL, 2, NULL, &call) == HM_ERROR_INPUT);
  EXPECT(hm_bind("mask_keep", options, 2, NULL, &call) == HM_ERROR_INPUT);
  EXPECT(hm_bind("\xff", NULL, 0, NULL, &call) == HM_ERROR_INPUT);
  EXPECT(hm_bind("mask_keep", options, 1, NULL, &call) == HM_ERROR_CALL);
  EXPECT(strstr(hm_last_error(), "mask_keep(v, first, last)"));
  EXPECT(hm_bind("mask_fone", NULL, 0, NULL, &call) == HM_ERROR_CALL);
  EXPECT(strstr(hm_last_error(), "mask_phone"));
  const hm_site empty = {.home = "/nonexistent"};
  EXPECT(hm_bind("pseudonym", NULL, 0, &empty, &call) == HM_ERROR_SETUP);
  hm_free(NULL);
}

static void bad_batches(hm_call *call) {
  const int32_t good[] = {0, 2}, past[] = {0, 3}, back[] = {2, 0}, negative[] = {-1, 2};
  const hm_column text = {HM_TEXT, 1, "ab", 2, good, NULL};
  hm_result result;
  EXPECT(hm_evaluate(NULL, &text, &result) == HM_ERROR_INPUT);
  EXPECT(hm_evaluate(call, NULL, &result) == HM_ERROR_INPUT);
  EXPECT(hm_evaluate(call, &text, NULL) == HM_ERROR_INPUT);
  EXPECT(refuses(call, (hm_column){HM_TEXT, 1, NULL, 2, good, NULL}, "data"));
  EXPECT(refuses(call, (hm_column){HM_TEXT, 1, "ab", 2, NULL, NULL}, "offsets"));
  EXPECT(refuses(call, (hm_column){HM_TEXT, 1, "ab", 2, past, NULL}, "offsets"));
  EXPECT(refuses(call, (hm_column){HM_TEXT, 1, "ab", 2, back, NULL}, "offsets"));
  EXPECT(refuses(call, (hm_column){HM_TEXT, 1, "ab", 2, negative, NULL}, "offsets"));
  EXPECT(refuses(call, (hm_column){HM_TEXT, SIZE_MAX, "ab", 2, good, NULL}, "rows"));
  EXPECT(refuses(call, (hm_column){HM_BOOLEAN, 1, "ab", 2, good, NULL}, "HM_TEXT"));
  EXPECT(refuses(call, (hm_column){HM_INT64, 1, good, 4, NULL, NULL}, "shorter"));

  const int32_t huge[] = {0, (128 << 20) + 1};
  char *zeros = calloc(huge[1], 1);
  EXPECT(refuses(call, (hm_column){HM_TEXT, 1, zeros, huge[1], huge, NULL}, "128 MiB"));
  free(zeros);
  EXPECT(gives(call, text, "a*"));
}

static void typed_batches(hm_call *call) {
  const int64_t phone = 13428282152;
  const int32_t day = 4942, inside[] = {2, 4};
  EXPECT(gives(call, (hm_column){HM_INT64, 1, &phone, 8, NULL, NULL}, "134****2152"));
  EXPECT(gives(call, (hm_column){HM_DATE32, 1, &day, 4, NULL, NULL}, "1983-0****"));
  EXPECT(gives(call, (hm_column){HM_TEXT, 1, "abcdef", 6, inside, NULL}, "c*"));
  EXPECT(gives(call, (hm_column){HM_TEXT, 0, "abc", 3, inside, NULL}, ""));
}

static int32_t list_nothing(void *context, const char *path, const hm_file **files, size_t *count) {
  (void)context, (void)path, (void)files, (void)count;
  return HM_NOT_FOUND;
}

static int32_t read_key(void *key, const char *path, uint64_t limit, const uint8_t **bytes, size_t *size) {
  (void)limit;
  *bytes = key;
  *size = strlen(key);
  return !strcmp(path, "vault://keys/default") ? HM_OK : strstr(path, "locked") ? -13 : HM_NOT_FOUND;
}

static void callbacks(void) {
  char key[] = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f";
  const hm_site site = {"vault:/", NULL, key, list_nothing, read_key};
  const char *names[] = {"vault://keys/default", "other", "locked"};
  const int32_t one_empty[] = {0, 0};
  hm_call *call;
  EXPECT(hm_bind("key_fingerprint", names, 1, &site, &call) == HM_OK);
  EXPECT(gives(call, (hm_column){HM_TEXT, 1, NULL, 0, one_empty, NULL}, "dd630a267d515202"));
  hm_free(call);
  EXPECT(hm_bind("pseudonym_digits", names + 1, 1, &site, &call) == HM_ERROR_SETUP);
  EXPECT(strstr(hm_last_error(), "hivemask keygen"));
  EXPECT(hm_bind("pseudonym_digits", names + 2, 1, &site, &call) == HM_ERROR_SETUP);
  EXPECT(strstr(hm_last_error(), "-13"));
  EXPECT(hm_bind("ip2region", NULL, 0, &site, &call) == HM_ERROR_SETUP);
  EXPECT(strstr(hm_last_error(), "built_in_database"));
}

int main(void) {
  hm_call *call;
  EXPECT(*hm_version() && *hm_describe() == '[' && !*hm_last_error());
  EXPECT(hm_bind("replace_sensitive", NULL, 0, NULL, &call) == HM_OK);
  bad_binds();
  bad_batches(call);
  typed_batches(call);
  callbacks();
  hm_free(call);
  return failures > 0;
}
