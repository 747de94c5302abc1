// Two agents want one file. Run it in a scratch directory: it keeps its store there.

#include <iostream>

#include "actors/engine.hpp"

int main() try {
  dibs::Engine engine{{.root = "."}};

  const auto ann = engine
                       .call(dibs::CreateIntent{.files = {{"src/app.ts"}},
                                                .description = "Rename the entry point",
                                                .claimed_by = "ann"})
                       .get();
  const auto bob =
      engine
          .call(dibs::CreateIntent{
              .files = {{"src/*.ts"}}, .description = "Sort the imports", .claimed_by = "bob"})
          .get();
  if (!ann || !bob) throw std::runtime_error((ann ? bob : ann).refusal().message);
  std::cout << "ann is " << name_of(ann->status) << ", bob is " << name_of(bob->status) << '\n';

  auto turn = engine.call(dibs::WaitForIntent{bob->id});
  engine.call(dibs::CompleteIntent{ann->id, "ann"}).wait();
  std::cout << "ann is done, bob is " << name_of(turn.get()->status) << '\n';

  engine.call(dibs::CompleteIntent{bob->id, "bob"}).wait();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
