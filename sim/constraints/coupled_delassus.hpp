// The matrix-free Delassus operator for scenes with rolling friction or joints. Each contact then
// has two blocks: 2k is the force of contact k, and 2k + 1 its couple. A joint takes the place of
// one to three contacts. So colours, patches and incidences are still those of the contacts, and a
// sweep loads the two bodies once for both blocks.
#pragma once

#include "sim/constraints/jacobian.hpp"
#include "sim/constraints/matrix_free_delassus.hpp"

namespace lockstep {

// With `isotropic` there must be no joints either.
template <class Real, bool isotropic = false>
struct CoupledDelassus : MatrixFreeDelassus<Real, isotropic> {
  using Plain = MatrixFreeDelassus<Real, isotropic>;
  using Pair = typename Plain::Pair;
  static constexpr bool hasBounds = true;

  Couple<Real>* couples;  // for each contact
  JointBlock<Real>* jointBlocks;

  template <class Task>
  void specialized(Task task) const {
    if (this->inverseInertia != nullptr) return task(*this);
    task(CoupledDelassus<Real, true>{this->withoutTensors(), couples, jointBlocks});
  }

  [[nodiscard]] LOCKSTEP_HD bool hasBearers() const { return true; }
  [[nodiscard]] LOCKSTEP_HD Real friction(int k) const {
    return k % 2 == 0 ? this->contacts[k / 2].friction : 0;
  }
  [[nodiscard]] LOCKSTEP_HD Bounds<Real> bounds(int k) const {
    const Couple<Real> couple = couples[k / 2];
    if (isJoint(couple)) return jointBlocks[2 * couple.joint + k % 2].bounds;
    return k % 2 == 0 ? Bounds<Real>{} : couple.bounds(k - 1);
  }

  [[nodiscard]] LOCKSTEP_HD Vec3<Real> constant(int k) const {
    return slipAt(k, this->freeVelocity);
  }
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> slip(int k) const { return slipAt(k, this->velocity); }

  template <class Team>
  LOCKSTEP_TASK void findCrowding(Team& team, Real* crowding) const {
    team.forEach(this->bodies, [&](int body) {
      const typename Pair::Body moving(body, this->freeVelocity, this->inverseInertia);
      Crowding<Real> sum;
      forEachBlockOn(body, [&](int k, int side, const Jacobian<Real>& jacobian) {
        if (isIdle(k)) return;
        const Vec3<Real> own = diagonalOf(jacobian, side, moving);
        const auto add = [&](const JacobianRow<Real>& row, Real diagonal) {
          if (diagonal > 0) sum.add(row.load(side), moving.response(row.load(side)), diagonal);
        };
        add(jacobian.x, own.x);
        add(jacobian.y, std::fmax(own.y, own.z));
        add(jacobian.z, std::fmax(own.y, own.z));
      });
      crowding[body] = sum.bound();
    });
  }

  // As for contacts alone. But a couple that resists doubles the load on a body, and a joint's rows
  // are independent only with both its bodies, so it takes the larger of their counts.
  [[nodiscard]] LOCKSTEP_HD DelassusDiagonal<Real> stiffness(int k, StepRule rule,
                                                             const Real* crowding = nullptr) const {
    const Contact<Real> contact = this->contacts[k / 2];
    const Couple<Real> couple = couples[k / 2];
    const Jacobian<Real> jacobian = jacobianOf(k, contact);
    DelassusDiagonal<Real> sum{};
    Real mostShares = 0;
    contact.forEachSide([&](int side) {
      const int body = contact.sides[side].body;
      const typename Pair::Body moving(body, this->freeVelocity, this->inverseInertia);
      const Vec3<Real> own = diagonalOf(jacobian, side, moving);
      sum.diagonal += own;
      sum.normalColumn += jacobian.share(side, moving.response(jacobian.x.load(side)));
      if (rule == StepRule::jacobi) {
        const int shares = this->incidenceStart[body + 1] - this->incidenceStart[body];
        mostShares = std::fmax(mostShares, static_cast<Real>(shares));
        sum.bound += static_cast<Real>(couple.resists() ? 2 * shares : shares) * own;
      }
      const Real tangent = std::fmax(own.y, own.z);
      if (rule == StepRule::withMomentum)
        sum.bound += crowding[body] * Vec3<Real>{own.x, tangent, tangent};
    });
    if (rule == StepRule::jacobi && isJoint(couple)) sum.bound = mostShares * sum.diagonal;
    return sum;
  }

  LOCKSTEP_HD void gather(int body, const Vec3<Real>* percussion) const {
    Twist<Real> load{};
    forEachBlockOn(body, [&](int k, int side, const Jacobian<Real>& jacobian) {
      load += jacobian.load(side, percussion[k]);
    });
    typename Pair::Body moving(body, this->freeVelocity, this->inverseInertia);
    moving.take(load);
    this->velocity[body] = moving.state();
  }

  template <class Team>
  LOCKSTEP_TASK void follow(Team& team, int /*count*/, const Vec3<Real>* percussion) const {
    team.forEach(this->bodies, [&](int body) { gather(body, percussion); });
  }

  template <class Team>
  LOCKSTEP_TASK void followByColor(Team& team, const Colors& colors,
                                   const Vec3<Real>* percussion) const {
    team.forEach(this->bodies, [&](int body) { this->velocity[body] = this->freeVelocity[body]; });
    const auto apply = [&](int /*k*/, Pair& pair, const Contact<Real>& contact, Couple<Real> couple,
                           Both<Vec3<Real>> p) {
      if (isJoint(couple)) {
        pair.push(jointBlocks[2 * couple.joint].jacobian, p.first);
        pair.push(jointBlocks[2 * couple.joint + 1].jacobian, p.second);
      } else if (!(p.first == Vec3<Real>{} && p.second == Vec3<Real>{})) {
        pair.push(contact, contact.toWorld(p.first));
        pair.turn(contact.toWorld(couple.arm * p.second));
      }
    };
    this->sweepOver(team, colors, this->velocity, apply, couples, both(percussion));
  }

  // The couple sees its contact's new normal percussion.
  template <class Team, class... Lead>
  LOCKSTEP_TASK void sweep(Team& team, const Colors& colors, Vec3<Real>* percussion,
                           const StepSizes<Real>* steps, const Lead*... lead) const {
    const auto relax = [&](int k, Pair& pair, const Contact<Real>& contact, Couple<Real> couple,
                           Both<Vec3<Real>> before, Both<Vec3<Real>> offset,
                           Both<StepSizes<Real>> r, Both<Lead>... ahead) {
      const Both<Vec3<Real>> start{(before.first + ... + ahead.first),
                                   (before.second + ... + ahead.second)};
      Both<Vec3<Real>> after{};
      const auto firstChange = [&] { return ((after.first - before.first) - ... - ahead.first); };
      const auto secondChange = [&] {
        return ((after.second - before.second) - ... - ahead.second);
      };
      if (isJoint(couple)) {
        // A joint's rows do not affect each other.
        const JointBlock<Real>& first = jointBlocks[2 * couple.joint];
        const JointBlock<Real>& second = jointBlocks[2 * couple.joint + 1];
        after = {jacobiUpdate(start.first, pair.slip(first.jacobian) + offset.first, r.first,
                              Law<Real>{0, first.bounds}),
                 jacobiUpdate(start.second, pair.slip(second.jacobian) + offset.second, r.second,
                              Law<Real>{0, second.bounds})};
        pair.push(first.jacobian, firstChange());
        pair.push(second.jacobian, secondChange());
      } else {
        const Mat3<Real> axes = contact.frame();
        after.first =
            gaussSeidelUpdate(start.first, axes * pair.relativeVelocity(contact) + offset.first,
                              axes * pair.give(contact, contact.normal), r.first, contact.friction);
        if (!isotropic || !(firstChange() == Vec3<Real>{}))
          pair.push(contact, contact.toWorld(firstChange()));
        after.second = jacobiUpdate(
            start.second, addScaled(offset.second, couple.arm, axes * pair.relativeSpin()),
            r.second, Law<Real>{0, couple.bounds(noBearer).scaled(after.first.x)});
        if (!isotropic || !(secondChange() == Vec3<Real>{}))
          pair.turn(contact.toWorld(couple.arm * secondChange()));
      }
      if (!(after.first == before.first && after.second == before.second))
        reinterpret_cast<Both<Vec3<Real>>*>(percussion)[k] = after;
    };
    this->sweepOver(team, colors, this->velocity, relax, couples, both(percussion),
                    both(this->bias), both(steps), both(lead)...);
  }

  [[nodiscard]] LOCKSTEP_HD int nodeOf(int k) const { return Plain::nodeOf(k / 2); }

  template <class Visit>
  LOCKSTEP_HD void forEachLink(int k, Visit visit) const {
    if (k % 2 == 0) Plain::forEachLink(k / 2, visit);
  }

  template <class Visit>
  LOCKSTEP_HD void forEachBlock(int k, Visit visit) const {
    const Contact<Real> contact = this->contacts[k / 2];
    const Jacobian<Real> own = jacobianOf(k, contact);
    contact.forEachSide([&](int side) {
      const int body = contact.sides[side].body;
      const typename Pair::Body moving(body, this->freeVelocity, this->inverseInertia);
      forEachBlockOn(body, [&](int column, int otherSide, const Jacobian<Real>& other) {
        const auto row = [&](const JacobianRow<Real>& of) {
          return other.share(otherSide, moving.response(of.load(side)));
        };
        visit(column, Mat3<Real>{row(own.x), row(own.y), row(own.z)});
      });
    });
  }

 private:
  // The values of a contact's two blocks, aligned so that a GPU thread moves them in wide accesses.
  template <class T>
  struct alignas(2 * sizeof(Real)) Both {
    T first;
    T second;
  };

  template <class T>
  static LOCKSTEP_HD const Both<T>* both(const T* blocks) {
    return reinterpret_cast<const Both<T>*>(blocks);
  }

  static LOCKSTEP_HD bool isJoint(const Couple<Real>& couple) {
    return !isotropic && couple.joint != noJoint;
  }

  [[nodiscard]] LOCKSTEP_HD bool isIdle(int k) const {
    return k % 2 == 1 && !isJoint(couples[k / 2]) && !couples[k / 2].resists();
  }

  static LOCKSTEP_HD Vec3<Real> diagonalOf(const Jacobian<Real>& jacobian, int side,
                                           const typename Pair::Body& body) {
    const auto of = [&](const JacobianRow<Real>& row) {
      return row.share(side, body.response(row.load(side)));
    };
    return {of(jacobian.x), of(jacobian.y), of(jacobian.z)};
  }

  [[nodiscard]] LOCKSTEP_HD Jacobian<Real> jacobianOf(int k, const Contact<Real>& contact) const {
    const Couple<Real> couple = couples[k / 2];
    if (isJoint(couple)) return jointBlocks[2 * couple.joint + k % 2].jacobian;
    const auto rowAlong = [&](Vec3<Real> axis) {
      if (k % 2 == 1) return JacobianRow<Real>{{}, couple.arm * axis, couple.arm * axis};
      return JacobianRow<Real>{axis, cross(contact.leverArm(0), axis),
                               cross(contact.leverArm(1), axis)};
    };
    const Mat3<Real> axes = contact.frame();
    return {rowAlong(axes.x), rowAlong(axes.y), rowAlong(axes.z)};
  }

  // Calls visit(block, side, jacobian) for the blocks that act on a body.
  template <class Visit>
  LOCKSTEP_HD void forEachBlockOn(int body, Visit visit) const {
    this->forEachIncidence(body, [&](const Contact<Real>& contact, Incidence at) {
      for (int k = 2 * at.contact; k < 2 * at.contact + 2; ++k)
        visit(k, at.side, jacobianOf(k, contact));
    });
  }

  [[nodiscard]] LOCKSTEP_HD Vec3<Real> slipAt(int k, const BodyVelocity<Real>* at) const {
    const Contact<Real> contact = this->contacts[k / 2];
    const Jacobian<Real> jacobian = jacobianOf(k, contact);
    Vec3<Real> sum = this->bias[k];
    contact.forEachSide([&](int side) {
      const BodyVelocity<Real> body = at[contact.sides[side].body];
      sum += jacobian.share(side, body.twist());
    });
    return sum;
  }
};

}  // namespace lockstep
