/* The stored forms. If one of these fails, the format has changed and needs a new version. */
#include "atoms.h"
#include "synopsis/filters/fold.h"
#include "synopsis/merge.h"

static const char events[] =
    "{\"id\":\"a1\",\"m\":\"Disk füll\",\"n\":1.5,\"s\":\"ok\",\"x\":{\"k\":7}}\n"
    "{\"id\":2,\"m\":\"up\",\"n\":-3,\"s\":\"okay\"}\n";

static const struct {
    const char *path;
    const char *summary;
} golden[] = {
    {"@sparse", "012c3b5cc4b215d5da056b341024cffb06d4a1ff94f065f86931e910f90108ad04509d48dd91"
                "4700178010965ba89bab3d5eba191702038080801000bce5ca06"},
    {"/m", "01f58b1762f12ef4af1c6e210018f8075f129b3587796bbf0640c01f1828f8074db1eca99909"
           "868a038001c01f73800100000000000000000000000000000000000000000000000000000000"
           "0000000400000000000000000000000000000000000000000000000000000000000000000000"
           "0000000000000000000000000000000000000000000000000000000000000000000001000000"
           "000000000000000000000000000000000000000000000000721b8001020a4469736b2066c3bc"
           "6c6c027570402242b3bc86f66c9b77"},
    {"/n", "01d2e9002383d625707e73800100000000000000000000000000000000000000000000000000"
           "0000000000000000000000000000000000000000000000000000000000000000000000000000"
           "0000000000000000000000000000000000000000000000000000000200000000000000000000"
           "000000000004000000000000000000000000000000000000000000721f300101050500000000"
           "0000f83f000000000000f83f00163876ca58d9f632a1"},
    {"/s", "01c5fd9286dab907f2940164160100020758efdd770b1308020f00026f6b0f02026179"},
    {"/id", "0179aee1bc9fa1c5959601651a00148010b84ec3856b914e901c1a0202808080800100b5e792"
            "0a73800100000000000000000000000000000000000000000000000000000000000000000000"
            "0000000000000000000000000000000000000000000000000000010000000000000000000000"
            "0000000000000000040000000000000000000000000000000000000000000000000000000000"
            "0000000000000000000000000000000000007216900101010404026131026131140db40a76cc"
            "87062ce3"},
    {"@event_time", "01494b4c1adcd6b443b701640b000115808082e288d2a306"},
    {"@event_id", "010c00529a57b6731eb70164100100020758efdd770b1308020c000c02"},
    {"@ingest_time", "010f4c03d428798f26b901640b000115808082e288d2a306"},
};

static const char golden_object[] =
    "4742535901bcb2d200717bb801449e86b94e4f03f16a4c4abfcff70100010040040001001000"
    "00000510040149a1a5c02f934d38040000040000000000000000000011000010000000004010"
    "50010040001044405d1dcc42e22287088001010a4469736b2066c3bc6c6c0a4469736b2066c3"
    "bc6c6c8001010275700275702001000000000000f83f000000000000f83f100105050102b5b3"
    "440140d88f0b5191644968c4007635b8d5c9800101026131026131100104040102";

static Sealed seal_events(Shelf *shelf)
{
    shelf_decree(shelf, "/id", GB_FIELD_IDENTIFIER);
    shelf_decree(shelf, "/m", GB_FIELD_TEXT);
    shelf_decree(shelf, "/n", GB_FIELD_METRIC);
    shelf_decree(shelf, "/x/k", GB_FIELD_SPARSE);
    return shelf_seal(shelf, sample_events(shelf->arena, events), 1);
}

static const char *hex(GbArena *arena, GbBytes bytes)
{
    return hash_hex(arena, bytes.data, bytes.length);
}

static void a_small_segment_has_these_bytes(void **state)
{
    Shelf *shelf = *state;
    Sealed sealed = seal_events(shelf);

    assert_string_equal(hex(shelf->arena, sealed.object), golden_object);
    assert_int_equal(sealed.ref.summary_count, COUNT_OF(golden));
    for (size_t i = 0; i < COUNT_OF(golden); i++) {
        assert_bytes_equal(sealed.ref.summaries[i].path, golden[i].path);
        assert_string_equal(hex(shelf->arena, sealed.ref.summaries[i].summary), golden[i].summary);
    }
}

static void a_group_has_these_bytes(void **state)
{
    Shelf *shelf = *state;
    GbSegmentRef refs[2];
    for (size_t i = 0; i < COUNT_OF(refs); i++)
        refs[i] = seal_events(shelf).ref;

    GbGroup group;
    GbError error;
    assert_done(group_merge(shelf->arena, shelf->store, refs, 2, "g", &group, &shelf->io, &error),
                &error);

    assert_string_equal(hex(shelf->arena, group.object),
                        "4742534701b3440100d88f0b001f2459f201fcf1f62f3353c9a4");
    assert_string_equal(
        hex(shelf->arena, group.summaries.items[1].summary.summary),
        "0184d7e4fcc41a6c639601671a016701051580104d5391a76105f6531411020280804000b389"
        "05651a001480106de2d0d5b4760eaf1c1a0202808080800100b5e7920a738001000000000000"
        "0000000000000000000000000000000000000000000000000000000000000000000000000000"
        "0000000000000000000000000000000001000000000000000000000000000000000000000400"
        "0000000000000000000000000000000000000000000000000000000000000000000000000000"
        "00000000000000007216900101010404026131026131140db40a76cc87062ce3");
}

static void case_folding_is_frozen(void **state)
{
    GbBuffer folded = {.arena = *state};
    for (uint32_t character = 1; character <= 0x10ffff; character++)
        buffer_put_u32(&folded, fold_character(character));

    assert_int_equal(hash64(buffer_bytes(&folded)), UINT64_C(0xd89f7c61dd0c2741));

    folded.length = 0;
    fold_append_text(&folded, bytes_of("@AZ[`az{ Plain"));
    fold_append_text(&folded, bytes_of(" İŁÉΣςЁЯ\u212a日"));
    assert_bytes_equal(buffer_bytes(&folded), "@az[`az{ plain iłéσσёяk日");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELF_TEST(a_small_segment_has_these_bytes),
        SHELF_TEST(a_group_has_these_bytes),
        UNIT_TEST(case_folding_is_frozen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
