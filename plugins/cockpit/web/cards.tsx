import {
  AuditOutlined,
  BankOutlined,
  DatabaseOutlined,
  ExperimentOutlined,
  FireOutlined,
  SafetyCertificateOutlined,
} from '@ant-design/icons';
import type { ReactNode } from 'react';
import type { FigureName, Samples } from '../protocol.ts';

export interface CardSpec {
  figure: FigureName;
  title: string;
  /** The unit, as a message with a placeholder for the number. */
  unit: string;
  icon: ReactNode;
  sample: keyof Samples;
}

export const LEFT_CARDS: CardSpec[] = [
  {
    figure: 'registerdCylinderCount',
    title: '气瓶登记总数',
    unit: '{count} 只',
    icon: <DatabaseOutlined aria-hidden />,
    sample: 'registeredBarcode',
  },
  {
    figure: 'normalCylinderCount',
    title: '合格在用气瓶',
    unit: '{count} 只',
    icon: <SafetyCertificateOutlined aria-hidden />,
    sample: 'normalBarcode',
  },
  {
    figure: 'fillingCount',
    title: '本年充装气瓶',
    unit: '{count} 瓶次',
    icon: <FireOutlined aria-hidden />,
    sample: 'fillingBarcode',
  },
];

export const RIGHT_CARDS: CardSpec[] = [
  {
    figure: 'fillingStationCount',
    title: '充装单位数量',
    unit: '{count} 家',
    icon: <BankOutlined aria-hidden />,
    sample: 'fillingStationName',
  },
  {
    figure: 'inspectionStationCount',
    title: '检验机构数量',
    unit: '{count} 家',
    icon: <ExperimentOutlined aria-hidden />,
    sample: 'inspectionStationName',
  },
  {
    figure: 'inspectionCount',
    title: '本年检验气瓶',
    unit: '{count} 只次',
    icon: <AuditOutlined aria-hidden />,
    sample: 'inspectionBarcode',
  },
];

export const formatCount = (count: number): string => count.toLocaleString('en-US');
