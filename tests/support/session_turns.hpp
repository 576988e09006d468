#pragma once

#include "app/session/session.hpp"

namespace lockstep::test {

// Posts the commands, and waits for the worker's turn. Returns all that it said.
inline std::string turn(Session& session, std::initializer_list<Command> commands = {}) {
  for (const Command& command : commands) session.post(command);
  std::string said;
  for (const Notice& notice : session.takeTurn(0, std::chrono::minutes(5)).value_or(Turn{}).notices)
    said += notice.text + '\n';
  return said;
}

}  // namespace lockstep::test
