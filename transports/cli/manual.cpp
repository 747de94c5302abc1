#include "transports/cli/manual.hpp"

#include <fmt/format.h>
#include <boost/algorithm/string/replace.hpp>

#include "transports/version.hpp"

namespace dibs::cli {
namespace {

std::vector<const CLI::App*> commands_of(const CLI::App& app) {
  return app.get_subcommands([](const CLI::App* command) { return !command->get_group().empty(); });
}

std::string roff(std::string text) {
  boost::algorithm::replace_all(text, "\\", "\\e");
  boost::algorithm::replace_all(text, "-", "\\-");
  return "\\&" + text;
}

std::string options_of(const CLI::App& command) {
  std::string text;
  for (const CLI::Option* option : command.get_options()) {
    if (option == command.get_help_ptr()) continue;
    const std::string value = option->nonpositional() && option->get_expected_max() > 0
                                  ? ' ' + option->get_type_name()
                                  : "";
    text += fmt::format(".TP\n\\fB{}\\fR{}\n{}\n",
                        roff(option->get_name(!option->nonpositional(), true)), roff(value),
                        roff(option->get_description()));
  }
  return text;
}

std::string sections_of(const CLI::App& parent, const std::string& prefix) {
  std::string text;
  for (const CLI::App* command : commands_of(parent)) {
    const std::string name = prefix + ' ' + command->get_name();
    std::string usage = name;
    for (const CLI::Option* option :
         command->get_options([](const CLI::Option* each) { return each->get_positional(); }))
      usage += fmt::format(" <{}>{}", option->get_name(true),
                           option->get_allow_extra_args() ? "..." : "");
    text += fmt::format(".SS {}\n{}\n{}{}", roff(usage), roff(command->get_description()),
                        options_of(*command), sections_of(*command, name));
  }
  return text;
}

}  // namespace

std::string manual_page(const CLI::App& app) {
  return fmt::format(R"(.TH DIBS 1 "" "dibs {}" "User Commands"
.SH NAME
dibs \- coordinate coding agents that share a repository
.SH SYNOPSIS
.B dibs
[\fIoptions\fR] \fIcommand\fR [\fIarguments\fR]
.SH DESCRIPTION
Agents claim files before they edit them, and queue when they collide.
Run \fBdibs init\fR in a repository to set them up.
.SH OPTIONS
{}.SH COMMANDS
{}.SH ENVIRONMENT
.TP
.B DIBS_AGENT
The name under which to claim, edit and commit.
.TP
.B DIBS_GUARD
Set to \fBoff\fR, lets every edit and commit pass.
.TP
.B DIBS_STORE
The same as \fB\-\-store\fR.
.TP
.B DIBS_TOKEN
The bearer token for HTTP, in place of the store's; with \fB\-\-url\fR, one that the server's owner made.
.TP
.B NO_COLOR
If not empty, headings are plain.
.SH EXIT STATUS
0 for success, 1 for a refusal or failure, 2 for bad usage or a denied edit, and 3 if \fBclaim\fR finds its files taken.
)",
                     version, options_of(app), sections_of(app, "dibs"));
}

std::string_view completion_script(std::string_view shell) {
  if (shell == "fish")
    return "complete -c dibs -a '(dibs complete -- (commandline -opc)[2..] (commandline -ct))'\n";
  if (shell == "zsh") {
    return R"script(#compdef dibs
_dibs() {
  local -a found=(${(f)"$(dibs complete -- "${(@)words[2,CURRENT]}")"})
  if (($#found)); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _dibs ]]; then _dibs; else compdef _dibs dibs; fi
)script";
  }
  return R"script(_dibs() {
  mapfile -t COMPREPLY < <(dibs complete -- "${COMP_WORDS[@]:1:COMP_CWORD}")
}
complete -o default -F _dibs dibs
)script";
}

std::string completions(const CLI::App& app, const std::vector<std::string>& words) {
  const std::string begun = words.empty() ? "" : words.back();
  const CLI::App* command = &app;
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    for (const CLI::App* inner : commands_of(*command)) {
      if (inner->get_name() == words[i]) command = inner;
    }
  }
  std::string text;
  const auto offer = [&](const std::string& word) {
    if (word.starts_with(begun)) text += word + '\n';
  };
  for (const CLI::App* inner : commands_of(*command)) offer(inner->get_name());
  const std::string previous = words.size() > 1 ? words[words.size() - 2] : "";
  for (const CLI::App* level = command; level != nullptr; level = level == &app ? nullptr : &app) {
    for (const CLI::Option* option : level->get_options()) {
      const std::string type = option->get_type_name();
      const bool wants_value =
          option->nonpositional() ? option->check_name(previous) : previous == command->get_name();
      if (wants_value && type.find('|') != std::string::npos)
        std::ranges::for_each(CLI::detail::split(type, '|'), offer);
      if (!begun.starts_with('-') || (level != command && option->get_expected_max() == 0))
        continue;
      for (const std::string& name : option->get_lnames()) offer("--" + name);
    }
  }
  return text;
}

}  // namespace dibs::cli
