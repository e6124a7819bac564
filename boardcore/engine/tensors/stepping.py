from boardcore.engine.encoder.batch_stepper import Stepper

__all__ = ["Stepper"]
