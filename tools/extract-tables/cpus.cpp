// CPUs and features. A feature's number is its row, not LLVM's bit.
#include "topic.h"

#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

static std::string featureNames(ArrayRef<SubtargetFeatureKV> all, const FeatureBitArray &bits)
{
    Cells names;
    for (const SubtargetFeatureKV &feature : all) {
        std::string name = feature.Key;
        std::replace_if(name.begin(), name.end(), [](char c) { return !isalnum(c); }, '_');
        if (bits.getAsBitset().test(feature.Value))
            names.push_back(name);
    }
    return list(names);
}

static void extractCpus(const TargetContext &target, TableFile &file)
{
    if (target.isCommon())
        return;
    const ArrayRef<SubtargetFeatureKV> all = target.machine.subtarget->getAllProcessorFeatures();
    const std::string prefix = target.prefix + "FEATURE_";
    const std::string featureList = ":list(FeatureId," + prefix + ")";
    file.include("lib/target/target.h");

    Table &features = file.table(target.name + "_features FeatureDesc enum=" + prefix + " index",
                                 {"name:key", "implies/num_implies" + featureList});
    for (const SubtargetFeatureKV &feature : all)
        features.add({feature.Key, featureNames(all, feature.Implies)});

    Table &cpus = file.table(
        target.name + "_cpus CpuDesc number=id index",
        {"name:key", "features/num_features" + featureList, "tuning/num_tuning" + featureList});
    for (const SubtargetSubTypeKV &cpu : target.machine.subtarget->getAllProcessorDescriptions())
        cpus.add({cpu.Key, featureNames(all, cpu.Implies), featureNames(all, cpu.TuneImplies)});
}

static const Topic topic("cpus", extractCpus);
