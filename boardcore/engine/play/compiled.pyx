# cython: auto_pickle=False
"""All that the core derives from one loaded game, once."""

cimport cython


@cython.final
cdef class Engine:
    def __cinit__(self, schema, program, codec):
        self.game, self.schema = schema.game, schema
        self.state_type = schema.state.type
        self.layout = <Layout?>schema.layout
        self.copier = <Copier?>schema.copier
        self.program = program
        self.codec = codec
        self.events = tuple(program.events.values())
        self.root = program.root
        self.askings = program.askings
        self.takings = {}
        self.compound = codec.compound
        self.seats = tuple(range(self.layout.players))
        self.alone = tuple([(seat,) for seat in self.seats])
        self.holding = program.rules.holding
        self.starts, self.direct = program.rules.starts, program.rules.direct
        self.validates_samples = self.game._validates_samples()
