//! Checks the dependence analysis against running the loops: it must never call a dependent loop parallel.

use std::collections::HashMap;

use fastrand::Rng;
use oxfort_ir::{Block, Expr, Loop, Module, Op, Order, Place, Stmt, Subscript, Type, VarId};
use oxfort_passes::analysis::{Facts, Nest};

const NESTS: u64 = 6000;

struct Generator {
    rng: Rng,
    module: Module,
    /// Each with its rank.
    arrays: Vec<(VarId, usize)>,
    /// Values that the analysis does not know, and then the indices in scope.
    names: Vec<VarId>,
    /// A scalar that subscripts may go through.
    relay: VarId,
}

impl Generator {
    fn term(&mut self) -> Expr {
        let name = self.module.get(*self.rng.choice(&self.names).unwrap());
        match self.rng.u8(..12) {
            0..=5 => name,
            6..=8 => name * Expr::i64(self.rng.i64(-3..=4)),
            9 => name * self.module.get(self.names[0]),
            10 => name / Expr::i64(2),
            _ => self.module.get(self.relay),
        }
    }

    fn sum(&mut self, most_terms: u8) -> Expr {
        (0..self.rng.u8(..=most_terms)).fold(Expr::i64(self.rng.i64(-2..=3)), |sum, _| sum + self.term())
    }

    /// Often one like `model`, since unrelated subscripts seldom prove anything.
    fn element(&mut self, model: &mut Option<Place>) -> Place {
        if let Some(Place::Element(array, subscripts)) = model.clone().filter(|_| self.rng.u8(..4) > 0) {
            let nudge = |it: Subscript| Subscript { index: it.index + Expr::i64(self.rng.i64(-2..=2) / 2), ..it };
            return array.element(subscripts.into_iter().map(nudge).collect());
        }
        let (array, rank) = *self.rng.choice(&self.arrays).unwrap();
        let subscript =
            |dim| Subscript { index: self.sum(2), lower: Expr::i64(1), stride: Expr::i64(8_i64 << (20 * dim)) };
        model.insert(Place::Var(array).element((0..rank).map(subscript).collect())).clone()
    }

    fn counted(&mut self, depth: u8) -> Loop {
        let (low, high) = (self.sum(1), self.sum(1) + Expr::i64(3));
        let step = *self.rng.choice(&[1, 1, 1, -1, 2, -3]).unwrap();
        let (first, last) = if step > 0 { (low, high) } else { (high, low) };
        let index = self.module.scalar(Type::I64);
        self.names.push(index);
        let (mut body, mut model) = (Block::new(), None);
        for _ in 0..self.rng.u8(1..=2) {
            let stmt = match self.rng.u8(..8) {
                0 => Stmt::Store(self.relay.into(), self.sum(1)),
                1..=3 if depth > 0 => self.counted(depth - 1).into(),
                _ => Stmt::Store(self.element(&mut model), self.element(&mut model).load(Type::I64)),
            };
            body.push(if self.rng.u8(..6) == 0 { Stmt::when(self.sum(1).gt(Expr::i64(1)), vec![stmt]) } else { stmt });
        }
        self.names.pop();
        Loop::new(index, first, last, Expr::i64(step), Order::Sequential, body)
    }
}

#[derive(Default)]
struct Machine {
    scalars: HashMap<VarId, i64>,
    /// The iteration of the outermost loop.
    iteration: i64,
    /// For each element: the iterations that touch it, and whether any writes it.
    touched: HashMap<(VarId, Vec<i64>), (Vec<i64>, bool)>,
}

impl Machine {
    fn touch(&mut self, place: &Place, writes: bool) {
        let Place::Element(array, subscripts) = place else { unreachable!() };
        let key = (array.root().unwrap(), subscripts.iter().map(|it| self.value(&it.index)).collect());
        let (iterations, is_written) = self.touched.entry(key).or_default();
        iterations.push(self.iteration);
        *is_written |= writes;
    }

    fn value(&mut self, expr: &Expr) -> i64 {
        match expr {
            Expr::Int(_, value) => *value as i64,
            _ if let Some(var) = expr.as_var() => self.scalars[&var],
            Expr::Load(_, place) => {
                self.touch(place, false);
                0
            }
            Expr::Op(op, _, operands) => match (op, self.value(&operands[0]), self.value(&operands[1])) {
                (Op::Add, a, b) => a.wrapping_add(b),
                (Op::Mul, a, b) => a.wrapping_mul(b),
                (Op::Div, a, b) => a / b,
                (Op::Gt, a, b) => (a > b).into(),
                _ => unreachable!(),
            },
            _ => unreachable!(),
        }
    }

    fn counted(&mut self, counted: &Loop, is_outermost: bool) {
        let [first, last, step] = [&counted.first, &counted.last, &counted.step].map(|bound| self.value(bound));
        for trip in 0..(last.wrapping_sub(first).wrapping_add(step) / step).min(12) {
            self.iteration += i64::from(is_outermost);
            self.scalars.insert(counted.index, first + trip * step);
            self.block(&counted.body);
        }
    }

    fn block(&mut self, block: &Block) {
        for stmt in block {
            match stmt {
                Stmt::Store(place, value) => match (place, self.value(value)) {
                    (Place::Var(var), value) => self.scalars.extend([(*var, value)]),
                    _ => self.touch(place, true),
                },
                Stmt::If { condition, then, .. } if self.value(condition) != 0 => self.block(then),
                Stmt::Loop(inner) => self.counted(inner, false),
                _ => {}
            }
        }
    }

    fn saw_dependence(&self) -> bool {
        self.touched.values().any(|(iterations, is_written)| *is_written && iterations.first() != iterations.last())
    }
}

#[test]
fn never_calls_a_dependent_loop_parallel() {
    let (mut proved, mut dependent) = (0, 0);
    for seed in 0..NESTS {
        let mut module = Module::default();
        let arrays = (1..=2).map(|rank| (module.reference(), rank)).collect();
        let [unknown, relay] = [(); 2].map(|()| module.scalar(Type::I64));
        let mut generator = Generator { rng: Rng::with_seed(seed), module, arrays, names: vec![unknown], relay };
        let counted = generator.counted(2);

        let (facts, vars) = (Facts::default(), &generator.module.vars);
        let nest = Nest::of_loop(facts.with(vars), &counted, &[]);
        let is_parallel = nest.conflicts(vars, |var| vars[var].scalar().is_some()).next().is_none();
        let is_dependent = (-3..=5).any(|value| {
            let mut machine = Machine { scalars: [(unknown, value), (relay, 1)].into(), ..Machine::default() };
            machine.counted(&counted, true);
            machine.saw_dependence()
        });
        assert!(!(is_parallel && is_dependent), "seed {seed}: {counted:#?}");
        proved += u64::from(is_parallel);
        dependent += u64::from(is_dependent);
    }
    // Neither answer may be so rare that the test means nothing.
    assert!(proved > NESTS / 10 && dependent > NESTS / 10, "{proved} proved, {dependent} dependent");
}
