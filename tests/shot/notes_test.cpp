#include "../store/fixtures.h"
#include "store/garbage.h"
#include "studio.h"

namespace welter::testing {
namespace {

using Frames = std::map<std::string, double>;

/// `cue` slides into `first`, which goes on into `second`. `far` and `walker` meet nobody.
class Notes : public Studio {
protected:
    const std::string rink = R"([shot]
frames = [1, 60]
[layers.ground]
kind = "import"
plane = 0
friction = 0
[layers.army]
kind = "crowd"
colliders = ["ground"]
asset = "crate.toml"
friction = 0
agents.cue = { position = [0, 0.5, 0], velocity = [4, 0, 0] }
agents.first = { position = [4.05, 0.5, 0] }
agents.second = { position = [6.55, 0.5, 0] }
agents.far = { position = [0, 3, 20] }
agents.walker = { asset = "walker.toml", clip = "walk", position = [0, 0, -20], simulate = { frame = 50 } }
)";
    const std::string missed = edited(rink, "[0, 0.5, 0]", "[0, 0.5, 3]");

    static std::vector<std::string> chains_of(const LayerDiff& diff) {
        std::vector<std::string> chains;
        for (std::size_t i = 0; i < diff.agents.size(); ++i) {
            if (diff.agents[i].cause) chains.push_back(chain_text(diff, i, 9));
        }
        return chains;
    }
};

TEST_F(Notes, NoneSimulatesNothing) {
    run(rink);
    EXPECT_EQ(reuse().simulated_agent_frames, 5 * 59);
    EXPECT_EQ(result.parsed_files.size(), 1);
    checked_run("# A comment.\n" + rink);
    EXPECT_TRUE(reuse().is_total && reuse("ground").is_total);
    EXPECT_EQ(reuse().takes, std::vector{1});
    EXPECT_TRUE(result.parsed_files.empty());
}

TEST_F(Notes, AMoveReachesOthersWhenItHitsThem) {
    const Take before = run(missed), after = checked_run(rink);
    // 3.05 m at 4 m/s takes 18.3 frames, and 1.5 m at 2 m/s another 18.
    EXPECT_EQ(first_differences(before, after), (Frames{{"cue", 1}, {"first", 20}, {"second", 38}}));
    EXPECT_EQ(reuse().simulated_agents, 3);
    const LayerDiff diff = army_diff(before, after);
    EXPECT_EQ(chains_of(diff), (std::vector<std::string>{"cue moved", "cue moved → hit first at 20",
                                                         "cue moved → hit first at 20 → hit second at 38"}));
    EXPECT_EQ(chain_text(diff, 3, 0), "cue moved → … 2 more");
    // Three crates share the momentum of one for 22.7 frames.
    EXPECT_NEAR(diff.agents[3].departure.value().distance, 4.0 / 3 * 22.7 / 24, 0.03);
    EXPECT_EQ(diff.agents[3].departure.value().distance_frame, 60);
}

TEST_F(Notes, ARemovalFreesThoseThatItHit) {
    const Take before = run(rink), after = checked_run(rink + "agents.'c*'.remove = true");
    EXPECT_EQ(reuse().removed, std::vector<std::string>{"cue"});
    EXPECT_EQ(first_differences(before, after), (Frames{{"first", 20}, {"second", 38}}));
    EXPECT_EQ(chains_of(army_diff(before, after)).at(1), "cue was removed → no longer hits first at 20");
}

TEST_F(Notes, ALateKeyKeepsTheFramesBeforeIt) {
    const Take before = run(rink), after = checked_run(edited(rink, "frame = 50", "frame = 52"));
    EXPECT_EQ(first_differences(before, after), (Frames{{"walker", 51}}));
    EXPECT_EQ(reuse().simulated_frames, (FrameRange{48, 60}));
    EXPECT_EQ(reuse().simulated_agent_frames, 12);
    EXPECT_EQ(reuse().stale.at(0).reason, "has another trigger");
}

TEST_F(Notes, ALongerRangeCarriesOnFromTheEnd) {
    const Take before = run(rink), after = checked_run(rink, {.frames = FrameRange{1, 70}});
    EXPECT_EQ(reuse().simulated_frames, (FrameRange{60, 70}));
    EXPECT_EQ(reuse().reasons, std::vector<std::string>{"frames 61 to 70 are new"});
    EXPECT_TRUE(first_differences(before, after).empty());
}

TEST_F(Notes, ARegionThatMovesMattersOnlyWhenItDiffers) {
    const std::string text =
        rink +
        "[layers.watch]\nkind = 'crowd'\ncolliders = ['ground']\nagents.a = { asset = 'walker.toml', clip = 'walk', "
        "position = [9, 0, -2], simulate = { sphere = [6.55, 0.5, 0], radius = 1.2, attach = 'army/second' } }";
    run(text, {.frames = FrameRange{1, 45}});
    const Take before = checked_run(text, {.frames = FrameRange{1, 70}});
    EXPECT_EQ(reuse("watch").simulated_frames, (FrameRange{45, 70}));
    EXPECT_EQ(layer("watch").triggers, 1);
    const Take after = checked_run(edited(text, "[0, 0.5, 0]", "[0, 0.5, 3]"), {.frames = FrameRange{1, 70}});
    EXPECT_EQ(reuse("watch").simulated_frames, (FrameRange{32, 70}));
    EXPECT_EQ(chains_of(diff_takes(before, after, *this).layers.back()),
              std::vector<std::string>{"a has a region that changed"});
}

TEST_F(Notes, ABlowThatIsOverWithinAStepIsAHit) {
    const Take before = run(missed + "restitution = 1"), after = run(rink + "restitution = 1");
    EXPECT_EQ(chains_of(army_diff(before, after)).at(1), "cue moved → hit first at 20");
}

TEST_F(Notes, OneThatIsTakenBackCostsNothing) {
    run(rink);
    run(missed);
    checked_run(rink);
    EXPECT_TRUE(reuse().is_total);
    EXPECT_EQ(reuse().takes, std::vector{1});
}

TEST_F(Notes, ALookCostsNothing) {
    const Take before = run(rink), after = checked_run(rink + "attributes.costume = 3");
    EXPECT_TRUE(reuse().is_total);
    EXPECT_EQ(army_diff(before, after).agents[0].verdict, Verdict::restyled);
}

TEST_F(Notes, GroundReachesOnlyThoseOnIt) {
    const std::string text =
        edited(rink, "[\"ground\"]", "[\"ground\", \"step\"]") + "[layers.step]\nkind = 'import'\nfile = 'step.obj'";
    const auto lay = [&](double y) {
        folder.write("step.obj", fmt::format("v -3 {0} 17\nv 0 {0} 26\nv 3 {0} 17\nf 1 2 3\n", y));
    };
    lay(0.5);
    const Take before = run(text);
    lay(1);
    const Take after = checked_run(text);
    // It falls 1.5 m in 13.3 frames.
    EXPECT_EQ(first_differences(before, after), (Frames{{"far", 15}}));
    EXPECT_EQ(reuse().simulated_agents, 1);
    EXPECT_EQ(chains_of(army_diff(before, after)),
              std::vector<std::string>{"far is near a collider that changed (step)"});
    EXPECT_EQ(diff_takes(before, after, *this).layers.at(after.find_layer("step")).objects.size(), 1);
}

TEST_F(Notes, AnEarlierCrowdReachesALaterOneOnlyWhereItChanged) {
    const std::string above =
        "[layers.above]\nkind = 'crowd'\ncolliders = ['army']\nasset = 'crate.toml'\nscale = 0.5\n"
        "agents.a.position = [0, 5, 20]\nagents.b.position = [4.05, 1.3, 0]\n";
    const Take before = run(missed + above), after = checked_run(rink + above);
    EXPECT_EQ(reuse("above").simulated_agents, 1);
    EXPECT_FALSE(first_differences(before, after, "above").contains("a"));
    dry_run(rink + above);
    EXPECT_TRUE(reuse("above").is_total);
    folder.write("lid.obj", "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n");
    dry_run(rink + "agents.'f?r'.bodies.box.mesh = 'lid.obj'\n" + above);
    EXPECT_FALSE(reuse("above").is_total);
    dry_run(edited(rink, "[0, 3, 20]", "[0, 2, 20]") + above);
    EXPECT_FALSE(reuse("above").is_total);
}

TEST_F(Notes, OtherRulesMakeAllOfItStale) {
    const Take before = run(rink), after = run(rink + "substeps = 8");
    EXPECT_EQ(reuse().reasons, std::vector<std::string>{"substeps changed from 16 to 8"});
    EXPECT_EQ(reuse().simulated_agent_frames, 5 * 59);
    EXPECT_CONTAINS(chains_of(army_diff(before, after)).at(0), "ran after substeps changed from 16 to 8");
}

TEST_F(Notes, ADryRunSaysWhatIsOutOfDate) {
    run(missed);
    dry_run(rink);
    ASSERT_EQ(reuse().stale.size(), 1);
    EXPECT_EQ(reuse().stale[0].name + " " + reuse().stale[0].reason, "cue moved");
    EXPECT_EQ(store().takes().size(), 1);
}

TEST_F(Notes, AStoppedRunResumesFromItsLastCheckpoint) {
    struct Stopper : Reporter {
        void progress(const std::string& task, std::int64_t done, std::int64_t /*total*/) override {
            if (task == "simulating army" && done == 40) throw std::runtime_error("stopped");
        }
    } stopper;
    EXPECT_THROW(run_shot(shot(rink), {}, stopper), std::runtime_error);
    EXPECT_TRUE(store().takes().empty());
    checked_run(rink);
    EXPECT_EQ(reuse().takes, std::vector{0});
    EXPECT_EQ(reuse().simulated_frames, (FrameRange{32, 60}));
}

TEST_F(Notes, AnyDamagedChunkIsMadeAgain) {
    const LayerRoot good = run(rink).root(1);
    // A slow run leaves chunks of its drafts, which nothing makes again.
    collect_garbage(store(), {}, *this);
    const std::filesystem::path clean = folder.path() / "clean";
    std::filesystem::copy(store().folder(), clean, std::filesystem::copy_options::recursive);
    std::vector<PackEntry> entries;
    for (const Shelf shelf(store()); const Pack& pack : shelf.packs())
        std::ranges::copy(pack.entries(), std::back_inserter(entries));
    for (const PackEntry& entry : entries) {
        std::filesystem::remove_all(store().folder());
        std::filesystem::copy(clean, store().folder(), std::filesystem::copy_options::recursive);
        spoil(store(), entry.hash);
        warnings.clear();
        const Take again = run(rink);
        EXPECT_CONTAINS(warnings, "damaged chunk");
        EXPECT_EQ(again.root(1).chunk, good.chunk);
        EXPECT_EQ(again.root(1).history, good.history);
        EXPECT_NO_THROW(std::ignore = again.chunks()->read(entry.hash));
    }
}

TEST_F(Notes, ALockAloneChangesNothing) {
    const Take before = run(rink);
    for (const char* lock : {"take = 1", "take = 1, agents = ['first']", "take = 1, frames = [10, 25]"}) {
        EXPECT_EQ(checked_run(rink + "lock = [{ " + lock + " }]").root(1).chunk, before.root(1).chunk);
        EXPECT_TRUE(reuse().is_total);
        EXPECT_EQ(layer().replayed_agents, 0);
    }
    EXPECT_EQ(warnings, "");
}

TEST_F(Notes, ALockedAgentKeepsItsMotionAndStillPushes) {
    const Take before = run(rink), after = checked_run(missed + "lock = [{ take = 1, agents = ['first'] }]");
    const Frames changed = first_differences(before, after);
    EXPECT_FALSE(changed.contains("first"));
    EXPECT_EQ(layer().replayed_agents, 1);
    const LayerDiff diff = army_diff(before, after);
    EXPECT_TRUE(diff.agents[2].is_held);
    EXPECT_LT(diff.agents[3].departure.value().distance, 0.2) << "unpushed, it would be 1.26 m short";
    EXPECT_EQ(chains_of(diff).at(1), "cue moved → no longer hits first at 20");
}

TEST_F(Notes, ASecondLockToTheSameTakeChangesNothing) {
    run(rink);
    const std::string once = missed + "lock = [{ take = 1, agents = ['first'] }";
    EXPECT_EQ(run(once + "]").root(1).history,
              run(once + ", { take = 1, agents = ['first'], frames = [25, 30] }]").root(1).history);
}

TEST_F(Notes, ALockOverrulesEditsWithAWarning) {
    const Take before = run(rink);
    folder.write("crate.toml",
                 "[bodies.ball]\nshape = { kind = 'sphere', radius = 2 }\n[bodies.other]\nshape = { kind = 'sphere', "
                 "radius = 1 }");
    std::filesystem::remove(folder.path() / "walk.bvh");
    const std::string text = missed.substr(0, missed.find("agents.walker")) + "lock = [{ take = 1 }]\n";
    for (const std::string& more : {text, text + "substeps = 5", edited(text, "plane = 0", "plane = -1")})
        EXPECT_EQ(checked_run(more).root(1).chunk, before.root(1).chunk);
    EXPECT_CONTAINS(warnings, "although cue moved, far has another asset");
    EXPECT_CONTAINS(warnings, "walker was removed");
    EXPECT_CONTAINS(warnings, "they replay their take");
}

TEST_F(Notes, AgentsLockToDifferentTakes) {
    const Take one = run(rink), two = run(edited(missed, "[0, 3, 20]", "[0, 5, 20]"));
    keep_take(store(), 2, "high");
    const Take both = checked_run(edited(rink, "[0, 3, 20]", "[0, 9, 20]") + "agents.late.position = [0, 1, 40]\n" +
                                  "lock = [{ take = 1 }, { take = 'high', agents = ['far'] }]");
    EXPECT_EQ(first_differences(one, both), (Frames{{"far", 1}}));
    EXPECT_FALSE(first_differences(two, both).contains("far"));
    EXPECT_EQ(layer().locked_agents, 5);
    EXPECT_EQ(layer().agents, 6);
    EXPECT_EQ(both.manifest().locked_takes, (std::vector{1, 2}));
}

TEST_F(Notes, AfterItsFramesALockedAgentCarriesOn) {
    const Take before = run(rink);
    const Take after = checked_run(missed + "lock = [{ take = 1, agents = ['first'], frames = [1, 26] }]");
    EXPECT_GT(first_differences(before, after).at("first"), 26);
    // It has the 2 m/s of its take, and shares that with one crate and not two.
    EXPECT_NEAR(army_diff(before, after).agents[3].departure.value().distance, (4.0 / 3 - 1) * 22.7 / 24, 0.04);
}

TEST_F(Notes, AnAgentReleasedUnderRaisedGroundComesOutOnTop) {
    folder.write("slab.obj", "v -99 0 -99\nv 0 0 99\nv 99 0 -99\nf 1 2 3\n");
    const std::string text = edited(rink, "plane = 0", "file = 'slab.obj'");
    const Take before = run(text);
    const Take after = checked_run(text + "lock = [{ take = 1, agents = ['far'], frames = [1, 30] }]",
                                   {.set = {"ground.position=[0, 0.8, 0]"}});
    EXPECT_EQ(first_differences(before, after).at("far"), 31);
    const PuppetPose end = after.crowd(1)->poses->pose(1, 59);
    EXPECT_NEAR(end.origin.y, 1.3, 0.02);
}

TEST_F(Notes, ALockedAgentWalksUpToItsTakeInAShotThatBeginsEarlier) {
    run(rink);
    const Take take = checked_run(rink + "lock = [{ take = 1, agents = ['walker'], frames = [1, 10] }]",
                                  {.set = {"frames=[-10, 20]"}});
    const PuppetCrowd crowd = take.crowd(1).value();
    for (std::size_t sample = 1; sample < crowd.times.size(); ++sample) {
        const PuppetPose a = crowd.poses->pose(4, sample - 1), b = crowd.poses->pose(4, sample);
        EXPECT_NEAR(b.origin.z - a.origin.z, 0.9 / 24, 0.005) << sample;
        EXPECT_NEAR(std::remainder(b.detail_time - a.detail_time - 1.0 / 24, 1), 0, 0.002) << sample;
    }
}

TEST_F(Notes, ALockBringsBackALayerWithEveryAgentRemoved) {
    const Take before = run(rink);
    EXPECT_EQ(checked_run(rink + "remove = true\nlock = [{ take = 1 }]").root(1).chunk, before.root(1).chunk);
    run(edited(rink, "frame = 50", "frame = 5") +
        "lock = [{ take = 1, frames = [1, 9] }, { take = 1, frames = [55, 60] }]");
    EXPECT_CONTAINS(warnings, "walker has another trigger; that applies only outside frames 1 to 9");
}

TEST_F(Notes, ATakeOfAnotherSolverIsStaleYetHoldsItsLocks) {
    const Take real = run(rink);
    {
        const auto history = real.history(1);
        Premise premise = history->premise();
        premise.rules = hash_of("older");
        premise.rule_texts.at(0).second = "1";
        TakeWriter writer(Past(store(), true, *this), real.info(), *this);
        HistoryWriter forged(writer.sink(), premise, history->cast());
        for (const Chapter& chapter : history->chapters()) {
            Pages pages = *history->pages(chapter.block);
            // No checkpoint of it can be read.
            for (Passage& passage : pages.passages) passage.end = passage.trace;
            forged.add_chapter(chapter, pages);
        }
        writer.put_layer(real.layers()[1], {LayerForm::puppets, real.root(1).chunk, forged.write_root()});
        writer.commit();
    }
    std::filesystem::remove(store().manifest_path(1));
    dry_run(rink);
    EXPECT_CONTAINS(reuse().reasons.at(0), "the solver's version changed from 1 to ");
    EXPECT_EQ(checked_run(missed + "lock = [{ take = 2 }]").root(1).chunk, real.root(1).chunk);
}

TEST_F(Notes, BadLocksAreRefused) {
    EXPECT_CONTAINS(shot_error(rink + "lock = [{ take = 1 }]"), "shot.toml:17: there are no takes");
    run(rink);
    EXPECT_CONTAINS(shot_error(rink + "lock = [{ take = 4 }]"), "there is no take 4; choose one of: 1");
    EXPECT_CONTAINS(shot_error(rink + "lock = [{ take = 1, agent = 'a' }]"), "did you mean 'agents'");
    EXPECT_CONTAINS(shot_error(rink + "lock = [{ take = 1, frames = [70, 80] }]"), "which are 1 to 60");
    EXPECT_CONTAINS(shot_error(rink + "lock = [{ take = 1 }]", {.set = {"fps=25"}}), "is at 24 fps");
    EXPECT_CONTAINS(shot_error(edited(rink, "army", "host") + "lock = [{ take = 1 }]"), "has no layer \"host\"");
    std::ignore = shot(rink + "lock = [{ take = 1, agents = ['nobody'] }]");
    EXPECT_CONTAINS(warnings, "locks nothing");
}

}  // namespace
}  // namespace welter::testing
