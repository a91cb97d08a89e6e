#include "tool/frontend/grouping.h"

#include <gmock/gmock.h>

namespace cuvet::frontend {
namespace {
using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;

const LibraryHeader kStdio{"stdio.h", 0};
const LibraryHeader kVector{"vector", 1};
const LibraryHeader kSort{"thrust/sort.h", kHeavy};

TEST(Grouping, TheHeaviestSharedHeaderPicksFirst) {
  const auto groups = groupByHeaders(
      {{kVector, kSort}, {kSort, kStdio, kVector}, {kVector}, {kVector}, {kVector}, {kVector}}, {},
      false);
  EXPECT_THAT(groups,
              ElementsAre(FieldsAre(ElementsAre("vector", "thrust/sort.h"), ElementsAre(0, 1)),
                          FieldsAre(ElementsAre("vector"), ElementsAre(2, 3, 4, 5))));
}

TEST(Grouping, ManyLightUsesDoNotPartTheUsersOfAHeavyHeader) {
  std::vector<std::vector<LibraryHeader>> files{{kVector, kSort}, {kSort}};
  files.resize(2 * kHeavy, {kVector});
  EXPECT_THAT(groupByHeaders(files, {}, false).front(),
              FieldsAre(ElementsAre("thrust/sort.h"), ElementsAre(0, 1)));
}

TEST(Grouping, ALoneFileGetsOnlyWhatIsReadyAndAllItsOwn) {
  const std::vector<std::vector<LibraryHeader>> file{{kVector, kSort}};
  EXPECT_THAT(groupByHeaders(file, {}, false), IsEmpty());
  EXPECT_THAT(groupByHeaders(file, {{"thrust/sort.h", "map"}, {"vector"}}, false),
              ElementsAre(FieldsAre(ElementsAre("vector"), ElementsAre(0))));
  EXPECT_THAT(groupByHeaders(file, {}, true),
              ElementsAre(FieldsAre(ElementsAre("vector", "thrust/sort.h"), ElementsAre(0))));
}

} // namespace
} // namespace cuvet::frontend
