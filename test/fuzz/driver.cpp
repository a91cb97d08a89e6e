// Runs a fuzz target on seeded splices and mutations of the files that it is given.
#include <cstdint>
#include <fstream>
#include <iostream>
#include <iterator>
#include <random>
#include <string>
#include <vector>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, size_t size);

int main(int argc, char **argv) {
  std::vector<std::string> seeds;
  for (int i = 1; i < argc; ++i) {
    std::ifstream file(argv[i], std::ios::binary);
    seeds.emplace_back(std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>());
  }
  std::mt19937 random(1);
  const auto below = [&](size_t limit) { return random() % limit; };
  int runs = 0;
  for (; runs < 5000 && !seeds.empty(); ++runs) {
    std::string input = seeds[below(seeds.size())];
    for (size_t edits = below(8); edits > 0; --edits) {
      const std::string &other = seeds[below(seeds.size())];
      const std::string piece = below(2) == 0 ? other.substr(below(other.size() + 1), below(24))
                                              : std::string(1, static_cast<char>(random()));
      input.replace(below(input.size() + 1), below(4), piece);
    }
    LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t *>(input.data()), input.size());
  }
  std::cout << runs << " inputs\n";
}
