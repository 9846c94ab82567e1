// Usage: my_lab RECIPE IMAGES OUT. Adds an operator, uses it on a cv::Mat, and runs a recipe that names it.
#include <exception>
#include <iostream>

#include <opencv2/core.hpp>
#include <stimforge/core/error.hpp>
#include <stimforge/core/pixels.hpp>
#include <stimforge/imageset/generate.hpp>
#include <stimforge/imageset/recipe_file.hpp>
#include <stimforge/manipulations/builtin.hpp>

using namespace stimforge;

struct DimOptions {
  double gain = 0.5;
};

Scene dim(Scene scene, const DimOptions& options, StepInputs& /*inputs*/) {
  // Scenes share their pixels. Assigning the bare expression would write into them; a new cv::Mat does not.
  scene.image = cv::Mat(scene.image * options.gain);
  return scene;
}

int main(int argc, char** argv) try {
  if (argc != 4) fail("usage: my_lab RECIPE IMAGES OUT");
  Registry registry = builtin_operators();
  registry.add(Declaration<DimOptions>("dim", "Darkens the region.", dim)
                   .regions({Region::image, Region::object, Region::context})
                   .parameter("gain", &DimOptions::gain, "Multiplies every gray level.", {0, 1}));

  const cv::Mat image(64, 64, CV_8UC1, cv::Scalar(200));
  cv::Mat mask = cv::Mat::zeros(image.size(), CV_8UC1);
  mask(cv::Rect(16, 16, 32, 32)) = 255;
  const Chain chain = parse_chain(registry, {"dim region=context gain=0.25", "blur region=object sigma=2px"});
  const cv::Mat result = to_bytes(apply_chain(chain, make_scene(image, mask), Random(0)).image);
  std::cout << "object " << +result.at<uchar>(32, 32) << ", context " << +result.at<uchar>(0, 0) << '\n';

  const Plan plan = make_plan(load_recipe(argv[1], registry), {.images = argv[2]});
  std::cout << generate(plan, argv[3]).stimuli << " stimuli\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
