#include "geometry/box_tree.h"

#include <gtest/gtest.h>

#include "support/dice.h"

namespace welter::testing {
namespace {

Boundsf random_box(Dice& dice) {
    const Vec3f center(dice.within(10));
    return Boundsf{center, center}.grown(float(dice.between(0, 2)));
}

TEST(BoxTree, FindsExactlyTheBoxesThatOverlapHoweverTheyMove) {
    Dice dice(1);
    for (const std::size_t count : {0, 1, 2, 4, 5, 9, 33, 1000}) {
        std::vector<Boundsf> boxes(count);
        BoxTree tree;
        for (int round = 0; round < 10; ++round) {
            BoxList list;
            for (Boundsf& box : boxes) {
                if (dice.between(0, 1) < 0.4) box = dice.between(0, 1) < 0.1 ? Boundsf{} : random_box(dice);
                list.add(box);
            }
            tree.refit(boxes);
            const Boundsf wanted = random_box(dice).grown(3);
            std::vector<std::uint32_t> expected, from_tree, from_list;
            for (std::uint32_t i = 0; i < count; ++i) {
                if (boxes[i].overlaps(wanted)) expected.push_back(i);
            }
            tree.query(wanted, [&](std::uint32_t i) { from_tree.push_back(i); });
            list.query(wanted, [&](std::uint32_t i) { from_list.push_back(i); });
            std::ranges::sort(from_tree);
            ASSERT_EQ(from_tree, expected) << count;
            ASSERT_EQ(from_list, expected) << count;
        }
    }
}

TEST(BoxTree, TakesManyBoxesInOnePlace) {
    const std::vector<Boundsf> boxes(100000, Boundsf{{0, 0, 0}, {1, 1, 1}});
    BoxTree tree;
    tree.build(boxes);
    std::size_t found = 0;
    tree.query(boxes[0], [&](std::uint32_t) { ++found; });
    EXPECT_EQ(found, boxes.size());
}

}  // namespace
}  // namespace welter::testing
