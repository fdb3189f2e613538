//! Loop nests: serial ones and `kernels` with any dependences, and independent ones under any schedule.

use super::loop_bodies::{Access, Scope, Variable, WIDE};
use crate::choices::Choices;
use crate::parts::frame::{Array, Frame, Slot};
use crate::parts::number::{INTEGER, Type};
use crate::parts::subscript::Index;

const INDICES: [&str; 4] = ["i", "j", "k", "l"];
const LEVELS: [&str; 3] = ["gang", "worker", "vector"];
const MOST_TRIPS: i64 = 40_000;

#[derive(Clone)]
struct Nest<'a> {
    scope: Scope<'a>,
    /// How often the statements here run, at most.
    trips: i64,
    /// The levels that a loop here may take, if it can have a directive.
    levels: Option<&'static [&'static str]>,
    /// Statements that end the iteration or the loop.
    jumps: &'static [&'static str],
    may_be_concurrent: bool,
    /// The next independent loop runs along memory, and holds further loops.
    is_for_lanes: bool,
}

struct Header {
    index: Index,
    bounds: [String; 3],
    is_rectangular: bool,
}

pub fn serial(c: &Choices) -> String {
    program(c, true, |nest| {
        let nest = Nest { may_be_concurrent: true, ..nest };
        c.lines(1..=1, |c| if c.one_in(8) { nest.concurrent(c) } else { nest.sequential(c, c.pick(&[1, 2, 2, 3])) })
    })
}

/// An outer loop that could run as SIMD lanes, but for the dependence that it now and then has.
pub fn lanes(c: &Choices) -> String {
    program(c, false, |nest| {
        let (frame, mut inner) = (nest.scope.frame, nest.clone());
        let around = c.one_in(2).then(|| inner.enter_independent(c, 1, true).remove(0));
        inner.is_for_lanes = true;
        let header = inner.enter_independent(c, 1, true).remove(0);
        if c.one_in(4) {
            let mut shared = c.pick(&nest.scope.variables);
            shared.owned[0] = shared.array.bounds.first().and_then(|&bounds| header.index.fitted(c, bounds));
            inner.scope.variables.push(shared);
        }
        let (declarations, names, start) = inner.privatise(c);
        frame.add(Slot::Declarations, &declarations);
        if let Some(name) = names.first().filter(|_| c.one_in(5)) {
            frame.add(Slot::Start, &format!("{name} = 0\n"));
            frame.add(Slot::End, &format!("call show([{name}])\n"));
        }
        let body = if c.one_in(2) { inner.product(c) } else { inner.block(c) };
        let lanes = format!("{header}\n{start}{body}end do");
        around.map_or(lanes.clone(), |around| format!("{around}\n{lanes}\nend do"))
    })
}

pub fn kernels(c: &Choices) -> String {
    program(c, false, |nest| {
        // The simulated GPU is slow at what runs in order.
        let nest = Nest { trips: 8, ..nest };
        let construct = c.pick(&["kernels", "kernels", "kernels", "kernels", "serial"]);
        let scalars = nest.scope.variables.iter().filter(|it| it.is_scalar());
        let clauses = match construct {
            "serial" => scalars.map(|it| format!(" copy({})", it.array.name)).collect(),
            _ => c.pick(&["", " num_gangs(3)", " num_gangs(m)", " num_gangs(5) vector_length(32)"]).to_owned(),
        };
        let body = c.lines(1..=2, |c| {
            if c.one_in(6) { nest.scope.statement(c) } else { nest.sequential(c, c.pick(&[1, 2, 2, 3])) }
        });
        format!("!$acc {construct}{clauses}\n{body}!$acc end {construct}")
    })
}

pub fn parallel(c: &Choices) -> String {
    program(c, false, |nest| {
        if c.one_in(8) {
            return nest.concurrent(c);
        }
        let construct = c.pick(&["parallel", "parallel", "parallel", "kernels"]);
        let gangs = c.pick(&["", " num_gangs(3)", " num_gangs(m)", " num_gangs(5)"]);
        let more = c.pick(&["", "", "", " async(1)", " if(n > 0)", " vector_length(32)", " num_workers(2)"]);
        let nest = Nest { levels: Some(&LEVELS), is_for_lanes: c.one_in(2), ..nest };
        nest.independent(c, &format!("{construct} loop{gangs}{more}")) + "\n!$acc wait"
    })
}

fn program(c: &Choices, may_alias: bool, body: impl FnOnce(Nest) -> String) -> String {
    let frame = Frame::new(c);
    frame.add(Slot::Declarations, &format!("integer :: {}\n", INDICES.join(", ")));
    let (long, short) = (frame.long, frame.short);
    let shapes: [&[i64]; 7] = [
        &[long],
        &[long, short],
        &[short, long],
        &[long, long],
        &[long, long],
        &[long, short, short],
        &[short, long, short],
    ];
    let cube = [long; 3];
    let usual_shape =
        if c.oddly(2) { c.pick(&shapes) } else { &cube[..c.pick(&[1, 2, 2, 2, 3]).min(2 + usize::from(long <= 20))] };
    let (usual_type, halo) = (c.pick(&WIDE), c.int(0..=2));
    let mut variables = Vec::new();
    for (access, types) in [(Access::Input, &Type::ALL[..]), (Access::Write, &WIDE)] {
        for _ in 0..c.int(1..=2) {
            let shape = if c.oddly(2) { c.pick(&shapes) } else { usual_shape };
            let bounds = shape.iter().map(|extent| (1 - halo, extent + halo)).collect();
            let array = frame.array(c, if c.one_in(4) { c.pick(types) } else { usual_type }, bounds);
            if may_alias && array.is_target && access == Access::Write {
                variables.push(Variable::new(frame.alias(c, &array), access));
            }
            variables.push(Variable::new(array, access));
        }
    }
    for ty in (0..c.pick(&[0, 0, 1, 1, 2])).map(|_| c.pick(&WIDE)) {
        variables.push(Variable::scalar(frame.scalar(c, ty).to_string(), ty));
    }
    if may_alias && c.one_in(3) {
        frame.add(Slot::Start, "i = 0; j = 0; k = 0; l = 0\n");
        frame.add(Slot::End, "call show([i, j, k, l])\n");
    }
    let scope = Scope { frame: &frame, variables, indices: Vec::new() };
    let body = body(Nest { scope, trips: 1, levels: None, jumps: &[], may_be_concurrent: false, is_for_lanes: false });
    frame.finish(&body)
}

impl Nest<'_> {
    fn has_room(&self) -> bool {
        self.scope.indices.len() < INDICES.len() && self.trips * self.scope.frame.short <= MOST_TRIPS
    }

    /// Chooses the next loop's bounds, and enters it.
    fn enter(&mut self, c: &Choices, may_vary: bool) -> Header {
        let Scope { frame, indices, .. } = &self.scope;
        let size = if self.trips * frame.long > MOST_TRIPS || (c.oddly(3) && !(self.is_for_lanes && indices.is_empty()))
        {
            frame.short
        } else {
            frame.long
        };
        let margin = c.pick(&[0, 0, 1]);
        let index = Index { text: INDICES[indices.len()].to_owned(), least: 1 + margin, most: size - margin };
        let (mut first, mut last) = (index.least.to_string(), frame.known(c, index.most));
        let outer = c.any(indices).filter(|outer| may_vary && outer.most <= index.most && c.oddly(4));
        match (outer, c.below(40)) {
            (Some(outer), 0..=19) => first = format!("{}+1", outer.text),
            (Some(outer), _) => last = format!("{}{}", outer.text, c.pick(&["", "-1"])),
            (_, 0) => last = frame.known(c, index.least - c.int(0..=2)),
            _ if may_vary && c.oddly(8) => last = format!("min({last}, 4 + {})", self.scope.step(c, 0).to(INTEGER)),
            _ => {}
        }
        let is_rectangular = outer.is_none() && !last.starts_with("min");
        let bounds = match if c.oddly(2) { c.pick(&[1, 2, 3, -1, -1, -2]) } else { 1 } {
            step @ 1.. => [first, last, frame.known(c, step)],
            step => [last, first, frame.known(c, step)],
        };
        self.trips *= size;
        self.scope.indices.push(index.clone());
        Header { index, bounds, is_rectangular }
    }

    fn block(&self, c: &Choices) -> String {
        c.lines(1..=c.pick(&[1, 2, 3]), |c| {
            let depth = self.scope.indices.len();
            let nests = self.has_room() && c.one_in(if self.is_for_lanes { depth } else { 2 + depth });
            match c.below(12) {
                0..=7 if nests && !self.is_for_lanes && self.levels.is_some_and(|it| !it.is_empty()) => {
                    Nest { is_for_lanes: c.one_in(2), ..self.clone() }.independent(c, "loop")
                }
                0 if nests && self.may_be_concurrent => self.concurrent(c),
                1 | 8 if nests => self.conditional_loop(c),
                9 if nests => self.computed_index(c),
                2 if c.one_in(3) => {
                    let cases = c.shuffled(["(:-2)", "(0)", "(1:3, 7)", "default"]);
                    let cases = cases[..2].iter().map(|case| format!("case {case}\n{}\n", self.scope.statement(c)));
                    format!(
                        "select case ({})\n{}end select",
                        self.scope.step(c, 1).to(INTEGER),
                        String::from_iter(cases)
                    )
                }
                _ if nests => self.sequential(c, 1),
                0 if !self.jumps.is_empty() && c.oddly(1) => {
                    format!("if ({}) {}", self.scope.condition(c), c.pick(self.jumps))
                }
                1 | 2 if c.one_in(3) || c.oddly(1) => {
                    let otherwise = c.maybe(2, |c| format!("else\n{}\n", self.scope.statement(c)));
                    format!("if ({}) then\n{}{otherwise}end if", self.scope.condition(c), self.block(c))
                }
                _ => self.scope.statement(c),
            }
        })
    }

    /// `depth` tightly nested loops, or neighbours with the same bounds.
    fn sequential(&self, c: &Choices, depth: i64) -> String {
        if depth == 0 || !self.has_room() {
            return self.block(c);
        }
        let mut inner = Nest { jumps: &["cycle", "cycle", "exit"], ..self.clone() };
        let header = inner.enter(c, true);
        let directive = if self.levels.is_some() && c.one_in(2) { "!$acc loop seq\n" } else { "" };
        if !directive.is_empty() {
            inner.jumps = &["cycle"];
        }
        c.lines(1..=c.pick(&[1, 1, 1, 2]), |c| format!("{directive}{header}\n{}end do", inner.sequential(c, depth - 1)))
    }

    /// A sum along a row of a matrix, as in a matrix product.
    fn product(&self, c: &Choices) -> String {
        let (frame, mut inner) = (self.scope.frame, self.clone());
        let (row, header) = (self.scope.indices.last().expect("it is in a loop"), inner.enter(c, true));
        let matrix = frame.array(c, c.pick(&WIDE), vec![(0, frame.long + 1); 2]);
        let element = [row, &header.index].map(|index| index.fitted(c, matrix.bounds[0]).expect("the matrix is large"));
        let (sum, factor) = (frame.fresh("t"), inner.scope.step(c, 0).within(97));
        frame.add(Slot::Declarations, &format!("{} :: {sum}\n", matrix.ty));
        let more = c.maybe(3, |c| inner.scope.statement(c) + "\n");
        let step = format!(
            "{sum} = {} + {}*({factor})\n{more}",
            c.pick(&["", "", "-"]).to_owned() + &sum,
            matrix.at(&element)
        );
        format!("{sum} = {}\n{header}\n{step}end do\n{} = {sum}\n", self.scope.step(c, 0), self.scope.target(c, &sum))
    }

    fn conditional_loop(&self, c: &Choices) -> String {
        let mut inner = Nest { jumps: &["exit"], levels: None, may_be_concurrent: false, ..self.clone() };
        let Index { least, most, .. } = inner.enter(c, false).index;
        let name = self.scope.frame.fresh("w");
        *inner.scope.indices.last_mut().expect("a loop was entered") = Index { text: name.clone(), least, most };
        let last = format!("min({most}, {least} + {})", self.scope.step(c, 0).to(INTEGER));
        let body = inner.block(c) + &format!("{name} = {name} + {}\n", c.int(1..=2));
        format!("block\ninteger :: {name}\n{name} = {least}\ndo while ({name} <= {last})\n{body}end do\nend block")
    }

    /// Statements whose subscripts use a variable that was searched for, or wrapped round.
    fn computed_index(&self, c: &Choices) -> String {
        let (name, from) = (self.scope.frame.fresh("w"), c.pick(&self.scope.indices));
        let (last, step) = (self.scope.frame.known(c, from.most), self.scope.step(c, 0).to(INTEGER));
        let start = match c.below(4) {
            0 => format!("@ = {} + 1\nif (@ > {last}) @ = 1", from.text),
            1 => format!("@ = max(1, {} - 1)", from.text),
            2 => format!("@ = 1 + abs({step})\ndo while (@ > {last})\n@ = @/2\nend do"),
            _ => format!("do @ = 1, {last} - 1\nif (3*@ > {step}) exit\nend do"),
        };
        let mut inner = Nest { levels: None, may_be_concurrent: false, ..self.clone() };
        inner.scope.indices.push(Index { text: name.clone(), least: 1, most: from.most });
        format!("block\ninteger :: {name}\n{}\n{}end block", start.replace('@', &name), inner.block(c))
    }

    /// Enters loops whose iterations may run in any order, and takes away what they could not share.
    fn enter_independent(&mut self, c: &Choices, count: usize, may_reduce: bool) -> Vec<Header> {
        let mut headers = Vec::new();
        for _ in 0..count {
            if headers.is_empty() || (self.has_room() && headers.iter().all(|it: &Header| it.is_rectangular)) {
                // A bound must not read what the loop writes.
                let mut outside = self.clone();
                outside.scope.variables.retain(|it| it.access == Access::Input);
                headers.push(outside.enter(c, headers.is_empty()));
                (self.trips, self.scope.indices) = (outside.trips, outside.scope.indices);
            }
        }
        let has_aliases = self.scope.variables.iter().any(|it| it.array.name.starts_with('p'));
        for variable in &mut self.scope.variables {
            let outside = variable.access;
            variable.access = match outside {
                Access::Write if variable.is_scalar() && may_reduce && !c.one_in(4) => {
                    Access::Reduce(c.pick(&["+", "+", "+", "max", "min"]))
                }
                Access::Write if self.levels.is_some() && self.scope.indices.len() == headers.len() && c.one_in(6) => {
                    Access::Atomic
                }
                Access::Write
                    if (has_aliases && variable.array.is_target) || !own(c, variable, &headers, self.is_for_lanes) =>
                {
                    Access::Read
                }
                access => access,
            };
        }
        // Without a result of its own, the nest would be dead code.
        let indices = &self.scope.indices;
        if indices.len() <= 3 && self.scope.variables.iter().all(|it| it.access != Access::Write) {
            let mut bounds = Vec::from_iter(indices.iter().rev().map(|index| (1, index.most)));
            bounds.extend((bounds.len() < 3 && c.one_in(2)).then_some((1, self.scope.frame.short)));
            let mut result = Variable::new(self.scope.frame.array(c, c.pick(&WIDE), bounds), Access::Write);
            result.owned.iter_mut().zip(indices.iter().rev()).for_each(|(it, index)| *it = Some(index.text.clone()));
            self.scope.variables.push(result);
        }
        if self.is_for_lanes {
            self.scope.follow(c, &headers[0].index);
        }
        self.jumps = &["cycle"];
        headers
    }

    /// Gives each iteration variables of its own. The result is their declarations, names and first assignments.
    fn privatise(&mut self, c: &Choices) -> (String, Vec<String>, String) {
        let (frame, mut names) = (self.scope.frame, Vec::new());
        let mut declarations = String::new();
        let start = c.lines(0..=2, |c| {
            let (mut variable, value) = (Variable::scalar(frame.fresh("t"), c.pick(&WIDE)), self.scope.step(c, 1));
            let Array { name, ty, .. } = variable.array.clone();
            let mut shape = String::new();
            if c.one_in(3) {
                let extent = c.pick(&[frame.short, frame.short, frame.long]);
                variable.array.bounds.push((1, extent));
                shape =
                    format!("({})", if self.levels.is_some() { frame.known(c, extent) } else { extent.to_string() });
            }
            declarations += &format!("{ty} :: {name}{shape}\n");
            self.scope.variables.push(variable);
            names.push(name.clone());
            format!("{name} = {value}")
        });
        (declarations, names, start)
    }

    fn concurrent(&self, c: &Choices) -> String {
        let mut inner = self.clone();
        let headers = inner.enter_independent(c, c.pick(&[1, 1, 2, 2, 3]), false);
        // The index of a DO loop outside a BLOCK would be undefined afterwards.
        let indices = INDICES[inner.scope.indices.len()..].iter().map(|name| format!("integer :: {name}\n"));
        let indices = String::from_iter(indices);
        let (declarations, _, start) = inner.privatise(c);
        let controls = Vec::from_iter(headers.iter().map(|it| format!("{} = {}", it.index.text, it.bounds.join(":"))));
        let body = format!("block\n{indices}{declarations}{start}{}end block", inner.block(c));
        format!("do concurrent ({})\n{body}\nend do", controls.join(", "))
    }

    fn independent(&self, c: &Choices, directive: &str) -> String {
        let mut inner = self.clone();
        let headers = inner.enter_independent(c, if self.is_for_lanes { 1 } else { c.pick(&[1, 1, 2, 2, 3]) }, true);
        let mut clauses = match headers.len() {
            1 => String::new(),
            count if c.one_in(4) => format!(" tile({})", ["4", "*", "33"][..count].join(",")),
            count => format!(" collapse({count})"),
        };
        let free = self.levels.unwrap_or_default();
        // The outermost loop needs the gangs, or each of them would run all of it.
        let is_chosen = !c.one_in(4);
        for (number, &level) in free.iter().enumerate() {
            if level == "gang" || (is_chosen && c.one_in(2)) || (level == "vector" && self.is_for_lanes) {
                inner.levels = Some(&free[number + 1..]);
                clauses += &if is_chosen { format!(" {level}") } else { String::new() };
            }
        }
        for variable in &inner.scope.variables {
            if let Access::Reduce(operator) = variable.access {
                clauses += &format!(" reduction({operator}:{})", variable.array.name);
            }
        }
        let (declarations, names, start) = inner.privatise(c);
        self.scope.frame.add(Slot::Declarations, &declarations);
        clauses.extend(names.iter().map(|name| format!(" private({name})")));
        let loops = String::from_iter(headers.iter().map(|header| format!("{header}\n")));
        let ends = vec!["end do"; headers.len()].join("\n");
        format!("!$acc {directive} independent{clauses}\n{loops}{start}{}{ends}", inner.block(c))
    }
}

/// Gives each loop a dimension of the variable, if it has enough that are free and long enough.
fn own(c: &Choices, variable: &mut Variable, headers: &[Header], is_along_memory: bool) -> bool {
    let (mut owned, bounds) = (variable.owned.clone(), &variable.array.bounds);
    let order = match c.one_in(3) {
        _ if is_along_memory => (0..bounds.len()).collect(),
        true => c.shuffled(0..bounds.len()),
        false => (0..bounds.len()).rev().collect(),
    };
    for Header { index, .. } in headers {
        let mut free = order.iter().filter(|&&dimension| owned[dimension].is_none());
        let Some((dimension, subscript)) = free.find_map(|&it| Some((it, index.one_to_one(c, bounds[it])?))) else {
            return false;
        };
        owned[dimension] = Some(subscript);
    }
    variable.owned = owned;
    true
}

impl std::fmt::Display for Header {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let count = if self.bounds[2] == "1" { 2 } else { 3 };
        write!(f, "do {} = {}", self.index.text, self.bounds[..count].join(", "))
    }
}
